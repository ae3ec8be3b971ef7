// Follows the end of a job's log by byte offset. A failed read changes nothing, so after a lost
// connection the next one carries on with no line lost or doubled.
import type { LogChunk, LogRange } from "../api/types";
import { Terminal, type Screen } from "./Terminal";

const TAIL_BYTES = 512 * 1024;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

export class LogReader {
  private readonly terminal = new Terminal();
  private decoder = new TextDecoder();
  private offset = 0;
  /** Bytes known to be unread. */
  private behind = Infinity;

  constructor(
    private readonly fetchChunk: (range: LogRange) => Promise<LogChunk>,
    private readonly tailBytes: number = TAIL_BYTES,
  ) {}

  /** Makes one request, and says whether it reached the log's end. Calls must not overlap. */
  async read(): Promise<boolean> {
    // Reading through a long backlog would only fetch lines that the terminal then drops.
    const jump = this.behind > this.tailBytes;
    const chunk = await this.fetchChunk(jump ? { tail: this.tailBytes } : { offset: this.offset });
    let bytes = chunk.bytes;
    if (chunk.offset !== this.offset) {
      this.terminal.skip();
      this.decoder = new TextDecoder();
      bytes = fromCleanStart(bytes);
    }
    this.terminal.write(this.decoder.decode(bytes, { stream: true }));
    this.offset = chunk.offset + chunk.bytes.length;
    this.behind = chunk.size - this.offset;
    return this.behind <= 0;
  }

  screen(): Screen {
    return this.terminal.screen();
  }
}

/** A tail may begin inside a line, an escape or a character. */
function fromCleanStart(bytes: Uint8Array): Uint8Array {
  const end = bytes.findIndex((byte) => byte === LINE_FEED || byte === CARRIAGE_RETURN);
  if (end >= 0 && end < bytes.length - 1) return bytes.subarray(end + 1);
  const character = bytes.findIndex((byte) => (byte & 0xc0) !== 0x80);
  return bytes.subarray(Math.max(0, character));
}
