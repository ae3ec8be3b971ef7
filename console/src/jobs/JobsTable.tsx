// One row to a job, with enough in it to tell runs apart without opening them.
import type { ReactNode } from "react";
import type { Job } from "../api/types";
import { Link } from "../shell/router";
import { ABSENT, formatCost, formatDuration, formatValue } from "../ui/format";
import { Progress } from "../ui/Progress";
import { Status } from "../ui/Status";

const PAIRS_SHOWN = 4;

export function JobsTable({ jobs, now }: { jobs: Job[]; now: number }): ReactNode {
  return (
    <div className="card scrolls">
      <table className="jobs" aria-label="Jobs">
        <thead>
          <tr>
            <th className="number">ID</th>
            <th>Name</th>
            <th>State</th>
            <th>Progress</th>
            <th className="number">Duration</th>
            <th>Parameters</th>
            <th>Latest metrics</th>
            <th className="number">Attempts</th>
            <th className="number">Cost</th>
          </tr>
        </thead>
        <tbody>
          {jobs.map((job) => (
            <Row key={job.id} job={job} now={now} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row({ job, now }: { job: Job; now: number }): ReactNode {
  return (
    <tr>
      <td className="id number muted">{job.id}</td>
      <td className="name">
        <Link href={`/jobs/${job.id}`}>{job.name || `Job ${job.id}`}</Link>{" "}
        {job.purpose === "profile" && <span className="tag">profile</span>}
        {job.reason && <small title={job.reason}>{job.reason}</small>}
      </td>
      <td className="state">
        <Status of={job.state} />
      </td>
      <td className="wide" data-blank={job.progress === null}>
        <Progress job={job} />
      </td>
      <td className="number" data-label="Duration">
        {formatDuration(job.started_at, job.ended_at, now)}
      </td>
      <PairsCell values={job.params} format={String} />
      <PairsCell values={job.latest} format={formatValue} />
      <td className="number" data-label="Attempts">
        {job.attempts.length}
      </td>
      <td className="number" data-label="Cost">
        {formatCost(job.cost_usd)}
      </td>
    </tr>
  );
}

function PairsCell<T>(props: { values: Record<string, T>; format: (v: T) => string }): ReactNode {
  const pairs = Object.entries(props.values);
  return (
    <td className="wide" data-blank={pairs.length === 0}>
      <div className="pairs">
        {pairs.length === 0 && <span className="muted">{ABSENT}</span>}
        {pairs.slice(0, PAIRS_SHOWN).map(([name, value]) => (
          <span key={name} className="pair" title={`${name} = ${props.format(value)}`}>
            <span className="muted">{name}</span> <span>{props.format(value)}</span>{" "}
          </span>
        ))}
        {pairs.length > PAIRS_SHOWN && <span className="muted">+{pairs.length - PAIRS_SHOWN}</span>}
      </div>
    </td>
  );
}
