// Reduces a program's output to the lines that a terminal would be left showing, within bounded
// memory. It follows what progress bars use (carriage return, backspace, cursor up, erase line)
// and drops every other escape. Unlike a terminal, it replaces a rewritten line whole: the remains
// of a longer bar would only garble the message that follows it.

export interface Screen {
  lines: readonly string[];
  /** How many lines went before these; it gives each line a number that does not shift. */
  first: number;
  /** Whether any of the output's start is missing. */
  cut: boolean;
}

export interface Limits {
  lines: number;
  characters: number;
  /** Longer lines are broken, so that output with no newline is bounded too. */
  width: number;
}

const LIMITS: Limits = { lines: 5000, characters: 1_000_000, width: 10_000 };

/** Past this, an escape that has not ended is taken for noise, so it cannot swallow the log. */
const LONGEST_ESCAPE = 2048;

/* eslint-disable no-control-regex -- control characters are the subject here */
const CSI = /\x1b\[[0-?]*[ -/]*[@-~]/;
const OSC = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/;
const SHORT_ESCAPE = /\x1b[ -/]*[0-~]/;
const CONTROL = /[\x00-\x08\x0a-\x1f\x7f]/;
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b\n]*\x1b?|[ -/]*)$/;
/* eslint-enable no-control-regex */
const COMMAND = new RegExp(
  `(${[CSI, OSC, SHORT_ESCAPE, CONTROL].map((pattern) => pattern.source).join("|")})`,
);

export class Terminal {
  private lines = [""];
  private row = 0;
  private rewriting = false;
  private unfinished = "";
  private first = 0;
  private cut = false;

  constructor(private readonly limits: Limits = LIMITS) {}

  /** The output may be split anywhere, even inside an escape. */
  write(output: string): void {
    const text = this.unfinished + output;
    this.unfinished = UNFINISHED.exec(text.slice(-LONGEST_ESCAPE))?.[0] ?? "";
    const parts = text.slice(0, text.length - this.unfinished.length).split(COMMAND);
    parts.forEach((part, i) => (i % 2 === 0 ? this.print(part) : this.obey(part)));
    this.trim();
  }

  /** Forgets all so far, because what is written next does not follow from it. */
  skip(): void {
    this.first += this.lines.length;
    this.lines = [""];
    this.row = 0;
    this.unfinished = "";
    this.cut = true;
  }

  screen(): Screen {
    const lines = this.lines.slice(0, this.lines.at(-1) === "" ? -1 : undefined);
    return { lines, first: this.first, cut: this.cut };
  }

  private print(text: string): void {
    if (text === "") return;
    let line = this.rewriting ? text : this.lines[this.row]! + text;
    for (; line.length > this.limits.width; line = line.slice(this.limits.width)) {
      this.lines[this.row] = line.slice(0, this.limits.width);
      this.moveTo(this.row + 1);
    }
    this.lines[this.row] = line;
    this.rewriting = false;
  }

  private obey(command: string): void {
    if (command === "\n") this.moveTo(this.row + 1);
    else if (command === "\r") this.rewriting = true;
    else if (command === "\b") this.lines[this.row] = this.lines[this.row]!.slice(0, -1);
    else if (command[1] === "[") this.obeySequence(command.at(-1)!, parseInt(command.slice(2)));
  }

  private obeySequence(letter: string, argument: number): void {
    const count = argument > 0 ? argument : 1;
    if (letter === "A" || letter === "F") this.moveTo(Math.max(0, this.row - count));
    else if (letter === "B") this.moveTo(Math.min(this.lines.length - 1, this.row + count));
    else if (letter === "G" && count === 1) this.rewriting = true;
    else if (letter === "K" && (this.rewriting || argument > 0)) this.lines[this.row] = "";
  }

  private moveTo(row: number): void {
    if (row === this.lines.length) this.lines.push("");
    this.row = row;
    this.rewriting = true;
  }

  private trim(): void {
    let start = this.lines.length;
    let characters = 0;
    while (start > 0 && this.lines.length - start < this.limits.lines) {
      characters += this.lines[start - 1]!.length;
      if (characters > this.limits.characters) break;
      start -= 1;
    }
    if (start === 0) return;
    this.lines.splice(0, start);
    this.row = Math.max(0, this.row - start);
    this.first += start;
    this.cut = true;
  }
}
