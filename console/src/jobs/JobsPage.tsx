// The view at /: all jobs, newest first.
import { useState, type ReactNode } from "react";
import { fetchJobs } from "../api/client";
import { isFinished, type Job } from "../api/types";
import type { Source } from "../api/usePoll";
import { Live } from "../shell/Live";
import { Notice } from "../shell/Notice";
import { useTitle } from "../shell/useTitle";
import { formatCost, formatCount } from "../ui/format";
import { JobsTable } from "./JobsTable";
import "./jobs.css";

/** The rows on show are rendered twice a second, so a long history is shown only on request. */
const PAGE_ROWS = 200;

const allJobs: Source<Job[]> = async () => ({ value: await fetchJobs(), final: false });

export function JobsPage(): ReactNode {
  return (
    <Live source={allJobs} missing="No such page">
      {(jobs) => (jobs.length === 0 ? <NoJobs /> : <Jobs jobs={jobs} />)}
    </Live>
  );
}

function NoJobs(): ReactNode {
  return (
    <Notice title="No jobs yet">
      <p>Start one from a terminal, and it will appear here.</p>
      <code>tuppence run job.yaml</code>
    </Notice>
  );
}

function Jobs({ jobs }: { jobs: Job[] }): ReactNode {
  useTitle("Jobs");
  const [rows, setRows] = useState(PAGE_ROWS);
  const active = jobs.filter((job) => !isFinished(job)).length;
  const spent = jobs.reduce((sum, job) => sum + job.cost_usd, 0);
  return (
    <>
      <div className="heading">
        <h1>Jobs</h1>
        <p className="muted">
          {formatCount(active)} active · {formatCount(jobs.length - active)} finished ·{" "}
          {formatCost(spent)} spent
        </p>
      </div>
      <JobsTable jobs={jobs.slice(-rows).reverse()} now={Date.now() / 1000} />
      {jobs.length > rows && (
        <button className="older" onClick={() => setRows(rows + PAGE_ROWS)}>
          Show older jobs
        </button>
      )}
    </>
  );
}
