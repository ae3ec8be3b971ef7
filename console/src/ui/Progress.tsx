// How far a job has come: a bar where the script gave a total, otherwise only the step.
import type { ReactNode } from "react";
import { isFinished, type Job } from "../api/types";
import { ABSENT, formatCount } from "./format";
import "./Progress.css";

export function Progress({ job }: { job: Job }): ReactNode {
  if (job.progress === null) return <span className="muted">{ABSENT}</span>;
  const { step, total } = job.progress;
  if (!total) return <span>step {formatCount(step)}</span>;
  // Rounded down, so that 100% means done.
  const percent = Math.min(100, Math.floor((100 * step) / total));
  return (
    <div className="progress" data-finished={isFinished(job)}>
      <span>{percent}%</span>{" "}
      <small>
        {formatCount(step)} / {formatCount(total)}
      </small>
      <progress aria-label="Progress" value={step} max={total} />
    </div>
  );
}
