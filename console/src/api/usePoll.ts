// Keeps a view's data fresh. Each round waits for the one before, so a slow server is never
// given a queue of requests.
import { useEffect, useState } from "react";
import { ApiError } from "./http";

const INTERVAL_MS = 500;
const RETRY_MS = 1000;

/** Fetches one round. `final` says that the value will not change again. */
export type Source<T> = () => Promise<{ value: T; final: boolean }>;

export interface Polled<T> {
  /** The last good value, which outlives failures so that the page keeps its content. */
  value: T | null;
  error: ApiError | null;
}

/** A new `source` restarts the polling, so pass a stable one. */
export function usePoll<T>(source: Source<T>): Polled<T> {
  const [polled, setPolled] = useState<Polled<T>>({ value: null, error: null });

  useEffect(() => {
    let stopped = false;

    async function round(): Promise<void> {
      try {
        const { value, final } = await source();
        if (stopped) return;
        setPolled({ value, error: null });
        if (!final) schedule(INTERVAL_MS);
      } catch (thrown) {
        if (stopped) return;
        const error = thrown instanceof ApiError ? thrown : new ApiError("server", String(thrown));
        setPolled(({ value }) => ({ value, error }));
        if (error.kind === "unreachable" || error.kind === "server") schedule(RETRY_MS);
      }
    }

    let timer: number;
    function schedule(delayMs: number): void {
      timer = window.setTimeout(() => void round(), delayMs);
    }

    schedule(0);
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [source]);

  return polled;
}
