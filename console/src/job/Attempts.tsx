// Each try at the job and how it ended. Its colour is the one its curves have.
import type { ReactNode } from "react";
import type { Attempt } from "../api/types";
import { Swatch } from "../curves/palette";
import { ABSENT, formatCount, formatDuration, formatTime } from "../ui/format";
import { Status } from "../ui/Status";

export function Attempts({ attempts, now }: { attempts: Attempt[]; now: number }): ReactNode {
  if (attempts.length === 0) return null;
  return (
    <section>
      <h2 className="heading">Attempts</h2>
      <div className="card scrolls">
        <table className="attempts" aria-label="Attempts">
          <thead>
            <tr>
              <th>Attempt</th>
              <th>Outcome</th>
              <th className="number">Checkpoints</th>
              <th>Fleet</th>
              <th>Started</th>
              <th>From</th>
              <th className="number">Duration</th>
              <th className="number">Exit status</th>
            </tr>
          </thead>
          <tbody>
            {attempts.map((attempt) => (
              <tr key={attempt.number}>
                <td>
                  <Swatch attempt={attempt.number} />
                  {attempt.number}
                </td>
                <td>
                  <Status of={attempt.outcome ?? "running"} />
                </td>
                <td className="number">{formatCount(attempt.checkpoints)}</td>
                <td>{attempt.fleet}</td>
                <td>{formatTime(attempt.started_at)}</td>
                <td>{attempt.resumed ? "a checkpoint" : "the start"}</td>
                <td className="number">
                  {formatDuration(attempt.started_at, attempt.ended_at, now)}
                </td>
                <td className="number">{attempt.exit_code ?? ABSENT}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
