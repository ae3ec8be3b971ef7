// The kinds of output that training scripts write, whole and cut at every character.
import { describe, expect, test } from "vitest";
import { Terminal } from "./Terminal";

function show(parts: string[], limits?) {
  const terminal = new Terminal(limits);
  for (const part of parts) terminal.write(part);
  return terminal.screen();
}

describe.each([
  ["plain lines", "a\n\n\tb\n", ["a", "", "\tb"]],
  ["Windows line ends", "a\r\nb\r\n", ["a", "b"]],
  ["a progress bar", "\r 10%|#  |\r100%|###|\ndone", ["100%|###|", "done"]],
  ["a bar that returns after it draws", "a long bar\rshort\r", ["short"]],
  ["nested bars", "\rout 1\n\rin 1\x1b[A\n\rin 2\x1b[A\rout 2", ["out 2", "in 2"]],
  ["backspaces", "step 19\b\b20", ["step 20"]],
  ["an erased line", "wait\r\x1b[K\nok\x1b[K\nold\x1b[2Knew", ["", "ok", "new"]],
  ["colours and modes", "\x1b[1;31mred\x1b(B\x1b[m\x1b[?25l\x07!", ["red!"]],
  ["links and titles", "\x1b]8;;file:///a\x1b\\a\x1b]8;;\x1b\\\x1b]0;title\x07", ["a"]],
  ["an escape that never ends", "\x1b]oops\nnext", ["oops", "next"]],
])("%s", (_, output, lines) => {
  test("shows the same wherever it is split", () => {
    for (let at = 0; at <= output.length; at++) {
      expect(show([output.slice(0, at), output.slice(at)])).toEqual({
        lines,
        first: 0,
        cut: false,
      });
    }
  });
});

test("the oldest lines give way, and the screen says so", () => {
  const screen = show(["1\n2\n3\n", "4\n5"], { lines: 3, characters: 100, width: 10 });
  expect(screen).toEqual({ lines: ["3", "4", "5"], first: 2, cut: true });
});

test("output with no newline is bounded too", () => {
  const screen = show(["aaaabb", "bbccccdd"], { lines: 100, characters: 8, width: 4 });
  expect(screen).toEqual({ lines: ["cccc", "dd"], first: 2, cut: true });
});
