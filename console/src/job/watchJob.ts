// Gathers all that the job page shows, one round of polling at a time.
import { fetchJob, fetchLog, fetchMetrics } from "../api/client";
import { isFinished, type Job, type Metrics } from "../api/types";
import type { Source } from "../api/usePoll";
import { LogReader } from "../log/LogReader";
import type { Screen } from "../log/Terminal";

export interface JobView {
  job: Job;
  metrics: Metrics;
  log: Screen;
}

export function watchJob(id: string): Source<JobView> {
  const reader = new LogReader((range) => fetchLog(id, range));
  return async () => {
    // The state is read first: once it is final, what is read after it is complete.
    const job = await fetchJob(id);
    const metrics = await fetchMetrics(id);
    const atEnd = await reader.read();
    return { value: { job, metrics, log: reader.screen() }, final: isFinished(job) && atEnd };
  };
}
