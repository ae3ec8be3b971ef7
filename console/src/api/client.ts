// The routes that the console reads, as typed functions. Each throws ApiError when it fails.
import { json, request, type Reply } from "./http";
import { bearerToken } from "./session";
import type { Job, LogChunk, LogRange, Metrics } from "./types";

/** About one bucket to a pixel of a chart's width. */
const BUCKETS = 500;

export async function fetchJobs(): Promise<Job[]> {
  return json(await get("/jobs"));
}

export async function fetchJob(id: string): Promise<Job> {
  return json(await get(jobPath(id)));
}

export async function fetchMetrics(id: string): Promise<Metrics> {
  return json(await get(`${jobPath(id)}/metrics?buckets=${BUCKETS}`));
}

export async function fetchLog(id: string, range: LogRange): Promise<LogChunk> {
  const query = "tail" in range ? `tail=${range.tail}` : `offset=${range.offset}`;
  const { headers, body } = await get(`${jobPath(id)}/log?${query}`);
  return {
    bytes: body,
    offset: Number(headers.get("Tuppence-Offset")),
    size: Number(headers.get("Tuppence-Size")),
  };
}

function jobPath(id: string): string {
  return `/jobs/${encodeURIComponent(id)}`;
}

async function get(path: string): Promise<Reply> {
  return request(path, { headers: { Authorization: `Bearer ${await bearerToken()}` } });
}
