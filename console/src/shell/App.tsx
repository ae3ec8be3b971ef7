// The frame around every view, and the choice of view from the URL.
import { useSyncExternalStore, type ReactNode } from "react";
import { onSessionChange, sessionGeneration } from "../api/session";
import { JobPage } from "../job/JobPage";
import { JobsPage } from "../jobs/JobsPage";
import coin from "./coin.svg";
import { NotFound } from "./Notice";
import { Link, usePath } from "./router";
import "./shell.css";

export function App(): ReactNode {
  const path = usePath();
  const session = useSyncExternalStore(onSessionChange, sessionGeneration);
  return (
    <>
      <header className="masthead">
        <div className="column">
          <span className="brand">
            <img src={coin} alt="" width={24} height={24} />
            Tuppence
          </span>
          <nav aria-label="Main">
            <Link href="/" aria-current={path === "/" ? "page" : undefined}>
              Jobs
            </Link>
          </nav>
        </div>
      </header>
      <main className="column" tabIndex={-1}>
        <View key={`${session} ${path}`} path={path} />
      </main>
    </>
  );
}

function View({ path }: { path: string }): ReactNode {
  if (path === "/") return <JobsPage />;
  const id = /^\/jobs\/([\w-]+)\/?$/.exec(path)?.[1];
  if (id !== undefined) return <JobPage id={id} />;
  return <NotFound title="No such page" />;
}
