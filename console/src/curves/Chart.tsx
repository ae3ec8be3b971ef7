// One metric: its name, its latest value, its curves, and the values under the pointer.
import { memo, useMemo, useState, type ReactNode } from "react";
import type { Point, Value } from "../api/types";
import { formatCount, formatValue } from "../ui/format";
import { layOut, samePoints, type Layout } from "./lines";
import { Swatch } from "./palette";
import { Plot, type Hover } from "./Plot";

interface Props {
  name: string;
  points: Point[];
  latest: Value | undefined;
}

export const Chart = memo(
  function Chart({ name, points, latest }: Props): ReactNode {
    const layout = useMemo(() => layOut(points), [points]);
    const blank = points.every((point) => typeof point.value !== "number");
    const [hover, setHover] = useState<Hover>([]);
    return (
      <figure className="chart card" aria-label={name}>
        <figcaption title={name}>{name}</figcaption>
        <span className="latest" title="Latest value">
          {latest !== undefined && formatValue(latest)}
        </span>
        <Plot layout={layout} description={describe(layout)} onHover={setHover} />
        {blank && <p className="placeholder">No finite values</p>}
        <Readout layout={layout} hover={hover} />
      </figure>
    );
  },
  (old, next) =>
    old.name === next.name && old.latest === next.latest && samePoints(old.points, next.points),
);

function Readout({ layout, hover }: { layout: Layout; hover: Hover }): ReactNode {
  // Keyed by attempt, because near a resume both of an attempt's lines are within reach.
  const rows = new Map<number, { step: number; value: number }>();
  layout.lines.forEach(({ attempt, values }, i) => {
    const index = hover[i] ?? -1;
    const value = values[index];
    if (typeof value !== "number" || rows.has(attempt)) return;
    rows.set(attempt, { step: layout.steps[index]!, value });
  });
  if (rows.size === 0) return null;
  return (
    <div className="readout card">
      {[...rows].map(([attempt, { step, value }]) => (
        <div key={attempt}>
          <Swatch attempt={attempt} />
          <strong>{formatValue(value)}</strong>{" "}
          <span className="muted">
            step {formatCount(step)}, attempt {attempt}
          </span>
        </div>
      ))}
    </div>
  );
}

/** What a screen reader says in place of the canvas. */
function describe({ steps, lines }: Layout): string {
  if (steps.length === 0) return "No points";
  const attempts = new Set(lines.map((line) => line.attempt)).size;
  const range = `Steps ${formatCount(steps[0]!)} to ${formatCount(steps.at(-1)!)}`;
  return `${range}, ${attempts} ${attempts === 1 ? "attempt" : "attempts"}`;
}
