// What every polled view shares: loading, signing in, and trouble with the connection.
import type { ReactNode } from "react";
import type { ApiError } from "../api/http";
import { usePoll, type Source } from "../api/usePoll";
import { NotFound, Notice } from "./Notice";

interface Props<T> {
  source: Source<T>;
  /** The heading to show when the server knows no such thing. */
  missing: string;
  children: (value: T) => ReactNode;
}

export function Live<T>({ source, missing, children }: Props<T>): ReactNode {
  const { value, error } = usePoll(source);
  if (error?.kind === "not-found") return <NotFound title={missing} />;
  if (error?.kind === "signed-out") {
    return (
      <Notice title="Not signed in">
        <p>Run this in a terminal. It opens a link that signs you in.</p>
        <code>tuppence console</code>
      </Notice>
    );
  }
  return (
    <>
      {error && <Trouble error={error} />}
      {value !== null ? children(value) : !error && <p className="loading">Loading…</p>}
    </>
  );
}

function Trouble({ error }: { error: ApiError }): ReactNode {
  return (
    <p role="alert" className="trouble">
      {error.kind === "unreachable" ? (
        <>
          <strong>Connection lost.</strong> Trying again… If the server has stopped, run{" "}
          <code>tuppence console</code>.
        </>
      ) : (
        <>
          <strong>Server error.</strong> <span>{error.message}</span> <span>{error.remedy}</span>
        </>
      )}
    </p>
  );
}
