// Numbers, times and money as the console writes them.
import type { Value } from "../api/types";

/** Stands where a fact does not exist yet. */
export const ABSENT = "–";

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 9 });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function formatCount(count: number): string {
  return grouped.format(count);
}

export function formatCost(usd: number): string {
  // Rounding must not make a paid job look free.
  return usd > 0 && usd < 0.005 ? "<$0.01" : dollars.format(usd);
}

export function formatTime(unixSeconds: number): string {
  return moment.format(unixSeconds * 1000);
}

/** A span that has not ended runs until `now`. */
export function formatDuration(start: number | null, end: number | null, now: number): string {
  if (start === null) return ABSENT;
  // The browser's clock may be behind the server's.
  const seconds = Math.max(0, Math.floor((end ?? now) - start));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m ${twoDigits(seconds % 60)}s`;
  if (hours < 24) return `${hours}h ${twoDigits(minutes % 60)}m`;
  return `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

/** At least four significant digits. */
export function formatValue(value: Value): string {
  if (typeof value === "string") return value.replace("Infinity", "∞");
  const size = Math.abs(value);
  if (size >= 1000 && size < 1e9) return grouped.format(value);
  return plainOrExponent(Number(value.toPrecision(4)));
}

/** Keeps all of an axis tick's real digits, or close ticks would read alike. */
export function formatTick(tick: number): string {
  const size = Math.abs(tick);
  if (size >= 1000 && size < 1e12 && tick % 100 === 0) return compact.format(tick);
  return plainOrExponent(Number(tick.toPrecision(12)));
}

function plainOrExponent(value: number): string {
  const size = Math.abs(value);
  const plain = size === 0 || (size >= 1e-3 && size < 1e9);
  return plain ? String(value) : value.toExponential().replace("e+", "e");
}

function twoDigits(count: number): string {
  return String(count).padStart(2, "0");
}
