// The head of the job page: how the job stands, and what it was asked to do.
import type { ReactNode } from "react";
import type { Job } from "../api/types";
import { useTitle } from "../shell/useTitle";
import { ABSENT, formatCost, formatDuration, formatTime } from "../ui/format";
import { Progress } from "../ui/Progress";
import { Status } from "../ui/Status";

export function Summary({ job, now }: { job: Job; now: number }): ReactNode {
  const name = job.name || `Job ${job.id}`;
  useTitle(`${name} (${job.state})`);
  return (
    <section aria-label="Summary">
      <div className="heading title">
        <h1>{name}</h1>
        <span role="status">
          <Status of={job.state} />
        </span>
        {job.purpose === "profile" && <span className="tag">profile</span>}
        <p className="muted">
          Job {job.id} · submitted {formatTime(job.submitted_at)}
        </p>
      </div>
      {job.reason && (
        <p className="reason" data-state={job.state}>
          {job.reason}
        </p>
      )}
      <div className="card">
        <dl className="figures">
          <Fact label="Progress">
            <Progress job={job} />
          </Fact>
          <Fact label="Duration">{formatDuration(job.started_at, job.ended_at, now)}</Fact>
          <Fact label="Cost">{formatCost(job.cost_usd)}</Fact>
          <Fact label="Exit status">{job.exit_code ?? ABSENT}</Fact>
        </dl>
        <dl className="inputs">
          <Fact label="Command">
            <pre>{job.command}</pre>
          </Fact>
          <Settings label="Parameters" values={job.params} />
          <Settings label="Datasets" values={job.data} />
        </dl>
      </div>
    </section>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function Settings({ label, values }: { label: string; values: Record<string, string> }): ReactNode {
  const entries = Object.entries(values);
  if (entries.length === 0) return null;
  return (
    <Fact label={label}>
      <ul>
        {entries.map(([name, value]) => (
          <li key={name}>
            <code>
              <span className="muted">{name}</span> {value}
            </code>
          </li>
        ))}
      </ul>
    </Fact>
  );
}
