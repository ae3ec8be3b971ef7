// The documents of /api/v1. Times are Unix seconds.

/** JSON cannot spell non-finite numbers, so they come as strings. */
export type Value = number | "NaN" | "Infinity" | "-Infinity";

export type JobState =
  "queued" | "starting" | "running" | "recovering" | "succeeded" | "failed" | "cancelled";

export type Outcome = "succeeded" | "failed" | "preempted" | "lost" | "cancelled" | "timed_out";

export interface Attempt {
  number: number;
  fleet: string;
  outcome: Outcome | null;
  exit_code: number | null;
  started_at: number;
  ended_at: number | null;
  checkpoints: number;
  resumed: boolean;
}

export interface Job {
  id: string;
  name: string;
  purpose: "run" | "profile";
  state: JobState;
  /** Why the job waits or failed; may be empty. */
  reason: string;
  exit_code: number | null;
  command: string;
  params: Record<string, string>;
  data: Record<string, string>;
  cost_usd: number;
  submitted_at: number;
  started_at: number | null;
  ended_at: number | null;
  progress: { step: number; total: number | null } | null;
  latest: Record<string, Value>;
  attempts: Attempt[];
}

export interface Point {
  step: number;
  value: Value;
  attempt: number;
  time: number;
}

/** Points come by attempt and then in logged order, so steps may repeat or go back. */
export type Metrics = Record<string, Point[]>;

export interface LogChunk {
  bytes: Uint8Array;
  /** Where `bytes` begins in the whole log. */
  offset: number;
  /** The whole log's length when the chunk was read. */
  size: number;
}

export type LogRange = { offset: number } | { tail: number };

export function isFinished(job: Job): boolean {
  return job.state === "succeeded" || job.state === "failed" || job.state === "cancelled";
}
