// Reads from a log in memory that answers as the server's route does.
import { expect, test } from "vitest";
import type { LogRange } from "../api/types";
import { LogReader } from "./LogReader";

function fakeLog({ perCall = 1000, tail = 1000 } = {}) {
  const log = { bytes: Buffer.alloc(0), down: false };
  const reader = new LogReader(async (range: LogRange) => {
    if (log.down) throw new Error("down");
    const size = log.bytes.length;
    const offset = "tail" in range ? Math.max(0, size - range.tail) : range.offset;
    return { bytes: log.bytes.subarray(offset, offset + perCall), offset, size };
  }, tail);
  const append = (text: string) => (log.bytes = Buffer.concat([log.bytes, Buffer.from(text)]));
  return { log, reader, append };
}

test("characters survive being split between reads", async () => {
  const { reader, append } = fakeLog({ perCall: 1 });
  append("æ█🙂\n");
  while (!(await reader.read()));
  expect(reader.screen()).toMatchObject({ lines: ["æ█🙂"], cut: false });
});

test("a failed read loses and doubles nothing", async () => {
  const { log, reader, append } = fakeLog();
  append("one\ntw");
  await reader.read();
  append("o\n");
  log.down = true;
  await expect(reader.read()).rejects.toThrow("down");
  log.down = false;
  await reader.read();
  expect(reader.screen().lines).toEqual(["one", "two"]);
});

test("a long log opens at a whole line near its end", async () => {
  const { reader, append } = fakeLog({ tail: 10 });
  append("first\nsecond\nthird\n");
  expect(await reader.read()).toBe(true);
  expect(reader.screen()).toMatchObject({ lines: ["third"], cut: true });
});

test("the tail of one long line opens at a whole character", async () => {
  const { reader, append } = fakeLog({ tail: 8 });
  append("████\n");
  await reader.read();
  expect(reader.screen()).toMatchObject({ lines: ["██"], cut: true });
});

test("a reader that falls far behind jumps to the end", async () => {
  const { reader, append } = fakeLog({ perCall: 10, tail: 10 });
  await reader.read();
  append("filler\n".repeat(100) + "last\n");
  expect([await reader.read(), await reader.read()]).toEqual([false, true]);
  expect(reader.screen()).toMatchObject({ lines: ["last"], cut: true });
});
