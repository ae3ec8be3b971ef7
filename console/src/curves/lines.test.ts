// What a chart must show of resumes, repeats and broken values.
import { expect, test } from "vitest";
import type { Value } from "../api/types";
import { layOut, samePoints } from "./lines";

const _ = undefined;

function attempt(number: number, ...logged: [number, Value][]) {
  return logged.map(([step, value]) => ({ step, value, attempt: number, time: 0 }));
}

test("the steps that a resume did again are an abandoned tail, joined to the rest", () => {
  const { steps, lines } = layOut([
    ...attempt(1, [1, 9], [2, 8], [3, 7], [4, 6]),
    ...attempt(2, [3, 5], [4, 4], [5, 3]),
  ]);
  expect(steps).toEqual([1, 2, 3, 4, 5]);
  expect(lines).toEqual([
    { attempt: 1, abandoned: false, values: [9, 8, _, _, _], dots: [] },
    { attempt: 1, abandoned: true, values: [_, 8, 7, 6, _], dots: [] },
    { attempt: 2, abandoned: false, values: [_, _, 5, 4, 3], dots: [] },
  ]);
});

test("a resume that lost nothing abandons nothing", () => {
  const { lines } = layOut([...attempt(1, [1, 9], [2, 8]), ...attempt(2, [3, 7], [4, 6])]);
  expect(lines.map((line) => line.abandoned)).toEqual([false, false]);
});

test("a fresh start abandons all attempts before it", () => {
  const { lines } = layOut([...attempt(1, [1, 9]), ...attempt(2, [2, 8]), ...attempt(3, [1, 7])]);
  expect(lines.map((line) => line.abandoned)).toEqual([true, true, false]);
});

test("steps that repeat or go back keep every value", () => {
  const { steps, lines } = layOut(attempt(1, [1, 10], [2, 20], [1, 11], [2, 21], [2, 22]));
  expect(steps).toEqual([1, 1, 2, 2, 2]);
  expect(lines[0].values).toEqual([10, 11, 20, 21, 22]);
});

test("non-finite values are gaps, and a point between gaps is a dot", () => {
  const { lines } = layOut(attempt(1, [1, 1], [2, 2], [3, "NaN"], [4, 4], [5, "Infinity"]));
  expect(lines[0]).toMatchObject({ values: [1, 2, null, 4, null], dots: [3] });
});

test("a gap spans the steps that only another attempt logged", () => {
  const { lines } = layOut([
    ...attempt(1, [2, 1], [4, 1]),
    ...attempt(2, [1, 5], [3, "NaN"], [5, 5]),
  ]);
  expect(lines[1].values).toEqual([5, null, null, null, 5]);
});

test("a single point is a dot, and no points are no lines", () => {
  expect(layOut(attempt(1, [7, 0.5])).lines[0].dots).toEqual([0]);
  expect(layOut([])).toEqual({ steps: [], lines: [] });
});

test("a changed value is noticed even when the count stays", () => {
  expect(samePoints(attempt(1, [1, "NaN"]), attempt(1, [1, "NaN"]))).toBe(true);
  expect(samePoints(attempt(1, [1, 2]), attempt(1, [1, 3]))).toBe(false);
});
