// Gives each attempt one colour, the same on canvases and in the page.
import type { ReactNode } from "react";

/** As many as theme.css defines. */
const SERIES_COLOURS = 6;

/** A hex alpha, appended to the theme's six-digit colours. */
const DIMMED = "55";

/** A canvas cannot use CSS variables, so they are looked up at each draw. */
export function themeValue(variable: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
}

export function lineColour(attempt: number, abandoned: boolean): string {
  return themeValue(variableOf(attempt)) + (abandoned ? DIMMED : "");
}

export function Swatch({ attempt }: { attempt: number }): ReactNode {
  return <span className="swatch" style={{ background: `var(${variableOf(attempt)})` }} />;
}

function variableOf(attempt: number): string {
  return `--series-${((attempt - 1) % SERIES_COLOURS) + 1}`;
}
