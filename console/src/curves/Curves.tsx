// A job's charts. Thousands of them would freeze the page, so past a limit they are searched.
import { useState, type ReactNode } from "react";
import type { Job, Metrics } from "../api/types";
import { formatCount } from "../ui/format";
import { Chart } from "./Chart";
import { Swatch } from "./palette";
import "./curves.css";

const MAX_CHARTS = 24;

const naturalOrder = new Intl.Collator("en", { numeric: true });

interface Props {
  metrics: Metrics;
  latest: Job["latest"];
}

export function Curves({ metrics, latest }: Props): ReactNode {
  const [filter, setFilter] = useState("");
  const all = Object.entries(metrics).sort(([a], [b]) => naturalOrder.compare(a, b));
  const matches = all.filter(([name]) => name.toLowerCase().includes(filter.trim().toLowerCase()));
  const shown = matches.slice(0, MAX_CHARTS);
  const attempts = new Set(shown.flatMap(([, points]) => points.map((point) => point.attempt)));
  return (
    <section aria-label="Metrics">
      <div className="heading">
        <h2>Metrics</h2>
        {all.length > 0 && <span className="muted">by step</span>}
        {attempts.size > 1 && <Legend attempts={[...attempts].sort((a, b) => a - b)} />}
      </div>
      {all.length > MAX_CHARTS && (
        <div className="heading">
          <input
            type="search"
            aria-label="Filter metrics"
            placeholder="Filter metrics"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
          <span className="muted">
            {matches.length === 0
              ? "No metric matches."
              : `Showing ${shown.length} of ${formatCount(matches.length)}`}
          </span>
        </div>
      )}
      {all.length === 0 && (
        <p className="card placeholder">
          No metrics. A script reports them with <code>tuppence.log(step=step, loss=loss)</code>.
        </p>
      )}
      <div className="charts">
        {shown.map(([name, points]) => (
          <Chart
            key={name}
            name={name}
            points={points}
            latest={Object.hasOwn(latest, name) ? latest[name] : undefined}
          />
        ))}
      </div>
    </section>
  );
}

function Legend({ attempts }: { attempts: number[] }): ReactNode {
  return (
    <ul className="legend" aria-label="Legend">
      {attempts.map((attempt) => (
        <li key={attempt}>
          <Swatch attempt={attempt} />
          Attempt {attempt}
        </li>
      ))}
      <li>
        <span className="swatch dimmed" />
        Dimmed: redone later
      </li>
    </ul>
  );
}
