// Turns one metric's logged points into the columns that uPlot draws. uPlot wants one ascending
// x column for all lines, whereas attempts overlap and a script may log a step twice.
import type { Point } from "../api/types";

/** A stretch narrower than this share of the chart would be too short to see as a line. */
const DOT_SHARE = 0.005;

export interface Line {
  attempt: number;
  /** Work that a later attempt did again, from an earlier checkpoint. */
  abandoned: boolean;
  /** One to a step. `null` breaks the line; `undefined`, a step it never logged, does not. */
  values: (number | null | undefined)[];
  /** The indices to mark with a dot. */
  dots: number[];
}

export interface Layout {
  steps: number[];
  lines: Line[];
}

interface Stroke {
  attempt: number;
  abandoned: boolean;
  points: Point[];
}

export function layOut(points: Point[]): Layout {
  const strokes = splitAtResumes(byAttempt(points));
  const steps = sharedSteps(strokes);
  const lines = strokes.map(({ attempt, abandoned, points }) => {
    const values = align(points, steps);
    return { attempt, abandoned, values, dots: dotsOf(values, steps) };
  });
  return { steps, lines };
}

/** Polling gives fresh objects each time; this tells when a redraw would change nothing. */
export function samePoints(left: Point[], right: Point[]): boolean {
  return (
    left.length === right.length &&
    left.every(({ step, value, attempt }, i) => {
      const other = right[i]!;
      return step === other.step && value === other.value && attempt === other.attempt;
    })
  );
}

function byAttempt(points: Point[]): Map<number, Point[]> {
  const attempts = new Map<number, Point[]>();
  for (const point of points) {
    if (!attempts.has(point.attempt)) attempts.set(point.attempt, []);
    attempts.get(point.attempt)!.push(point);
  }
  for (const logged of attempts.values()) logged.sort((a, b) => a.step - b.step);
  return attempts;
}

function splitAtResumes(attempts: Map<number, Point[]>): Stroke[] {
  const strokes: Stroke[] = [];
  let redoneFrom = Infinity;
  for (const [attempt, points] of [...attempts].reverse()) {
    const kept = points.filter((point) => point.step < redoneFrom);
    if (kept.length < points.length) {
      // The tail shares the last kept point, so that the two parts join.
      const tail = points.slice(Math.max(0, kept.length - 1));
      strokes.unshift({ attempt, abandoned: true, points: tail });
    }
    if (kept.length > 0) strokes.unshift({ attempt, abandoned: false, points: kept });
    redoneFrom = Math.min(redoneFrom, points[0]!.step);
  }
  return strokes;
}

/** Each step appears as often as any one stroke repeats it, so that no value is dropped. */
function sharedSteps(strokes: Stroke[]): number[] {
  const slots = new Map<number, number>();
  for (const { points } of strokes) {
    let repeats = 0;
    points.forEach(({ step }, i) => {
      repeats = step === points[i - 1]?.step ? repeats + 1 : 1;
      slots.set(step, Math.max(repeats, slots.get(step) ?? 0));
    });
  }
  return [...slots]
    .sort(([a], [b]) => a - b)
    .flatMap(([step, count]) => Array<number>(count).fill(step));
}

function align(points: Point[], steps: number[]): Line["values"] {
  let next = 0;
  return steps.map((step) => {
    const [before, point] = [points[next - 1], points[next]];
    if (point?.step === step) {
      next += 1;
      return typeof point.value === "number" ? point.value : null;
    }
    // uPlot blanks only as far as a null's neighbours, so a gap must cover other lines' steps too.
    const inGap = typeof before?.value === "string" || typeof point?.value === "string";
    return inGap ? null : undefined;
  });
}

function dotsOf(values: Line["values"], steps: number[]): number[] {
  const stretches: number[][] = [[]];
  values.forEach((value, i) => {
    if (value === null) stretches.push([]);
    else if (value !== undefined) stretches.at(-1)!.push(i);
  });
  const shortest = (steps.at(-1)! - steps[0]!) * DOT_SHARE;
  return stretches
    .filter((run) => run.length > 0 && steps[run.at(-1)!]! - steps[run[0]!]! <= shortest)
    .flat();
}
