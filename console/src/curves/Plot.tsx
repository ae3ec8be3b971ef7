// Owns one uPlot and keeps it in step with its data, its box and the colour scheme.
import { useEffect, useRef, type ReactNode } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Layout } from "./lines";
import { plotOptions, seriesOptions } from "./plotOptions";

/** For each line, the index of its point under the pointer, if it has one there. */
export type Hover = (number | null)[];

interface Props {
  layout: Layout;
  description: string;
  /** Must be stable: a new function makes a new plot. */
  onHover: (hover: Hover) => void;
}

export function Plot({ layout, description, onHover }: Props): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const current = useRef<uPlot>(null);

  useEffect(() => {
    const element = box.current!;
    const hooks: uPlot.Hooks.Arrays = {
      setCursor: [(plot) => onHover(plot.cursor.idxs?.slice(1) ?? [])],
    };
    const options = { ...plotOptions(element.clientWidth, element.clientHeight), hooks };
    const plot = new uPlot(options, [[]], element);
    current.current = plot;

    const resizes = new ResizeObserver(() =>
      plot.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    resizes.observe(element);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    const repaint = (): void => plot.redraw(false);
    scheme.addEventListener("change", repaint);

    return () => {
      scheme.removeEventListener("change", repaint);
      resizes.disconnect();
      plot.destroy();
    };
  }, [onHover]);

  useEffect(() => {
    // Swapping the series, rather than the plot, keeps the pointer's place while points arrive.
    const plot = current.current!;
    while (plot.series.length > 1) plot.delSeries(plot.series.length - 1);
    for (const line of layout.lines) plot.addSeries(seriesOptions(line));
    plot.setData([layout.steps, ...layout.lines.map((line) => line.values)]);
  }, [layout, onHover]);

  return <div ref={box} className="plot" role="img" aria-label={description} />;
}
