// How a chart looks and answers the pointer, in uPlot's terms.
import type uPlot from "uplot";
import { formatTick } from "../ui/format";
import type { Line } from "./lines";
import { lineColour, themeValue } from "./palette";

const AXIS_FONT_PX = 11;
const HOVER_REACH_PX = 24;

/** Steps are whole numbers, so no tick may fall between two. */
const STEP_INCREMENTS = increments(0, 16);

/** uPlot's own stop at 1e32, which a diverging loss passes on its way to infinity. */
const VALUE_INCREMENTS = increments(-30, 307);

export function plotOptions(width: number, height: number): uPlot.Options {
  const axis: uPlot.Axis = {
    font: `${AXIS_FONT_PX}px ${themeValue("--sans")}`,
    stroke: () => themeValue("--muted"),
    grid: { stroke: () => themeValue("--grid"), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map(formatTick),
  };
  return {
    width,
    height,
    padding: [10, 18, 0, 6],
    legend: { show: false },
    cursor: {
      points: { size: 8, width: 0 },
      y: false,
      drag: { x: false, y: false },
      hover: { prox: HOVER_REACH_PX },
    },
    scales: {
      x: { time: false, range: (_, min, max) => (min === max ? [min - 1, max + 1] : [min, max]) },
    },
    axes: [
      { ...axis, size: 26, space: 60, incrs: STEP_INCREMENTS, grid: { show: false } },
      { ...axis, incrs: VALUE_INCREMENTS, size: (_, labels) => widthFor(labels) },
    ],
    series: [{}],
  };
}

export function seriesOptions({ attempt, abandoned, dots }: Line): uPlot.Series {
  const colour = (): string => lineColour(attempt, abandoned);
  return {
    stroke: colour,
    width: 1.5,
    pxAlign: 0,
    points: { show: false, filter: dots, size: 7, width: 0, fill: colour },
  };
}

function increments(fromPower: number, toPower: number): number[] {
  const powers = Array.from({ length: toPower - fromPower }, (_, i) => fromPower + i);
  // Parsed, not multiplied: uPlot looks fractional increments up by their exact value.
  return powers.flatMap((power) => [1, 2, 5].map((digit) => Number(`${digit}e${power}`)));
}

/** uPlot asks once before it has any labels. */
function widthFor(labels: string[] | null): number {
  const longest = Math.max(3, ...(labels ?? []).map((label) => label.length));
  return 14 + Math.ceil(longest * AXIS_FONT_PX * 0.62);
}
