// The view at /jobs/ID.
import { useMemo, type ReactNode } from "react";
import { isFinished } from "../api/types";
import { Curves } from "../curves/Curves";
import { Log } from "../log/Log";
import { Live } from "../shell/Live";
import { Attempts } from "./Attempts";
import { Summary } from "./Summary";
import { watchJob } from "./watchJob";
import "./job.css";

export function JobPage({ id }: { id: string }): ReactNode {
  const source = useMemo(() => watchJob(id), [id]);
  return (
    <Live source={source} missing={`No job ${id}`}>
      {({ job, metrics, log }) => {
        const now = Date.now() / 1000;
        return (
          <div className="job">
            <Summary job={job} now={now} />
            <Attempts attempts={job.attempts} now={now} />
            <Curves metrics={metrics} latest={job.latest} />
            <Log jobId={job.id} screen={log} finished={isFinished(job)} />
          </div>
        );
      }}
    </Live>
  );
}
