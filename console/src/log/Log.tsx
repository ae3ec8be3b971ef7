// A job's output. It stays at the end until the reader scrolls up, and again once they return.
import { memo, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import type { Screen } from "./Terminal";
import "./log.css";

const OWN_PREFIX = "[tuppence] ";

/** Scroll positions are fractional on a zoomed page, so "at the end" cannot be exact. */
const SLACK_PX = 4;

interface Props {
  jobId: string;
  screen: Screen;
  finished: boolean;
}

export function Log({ jobId, screen, finished }: Props): ReactNode {
  const pane = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);

  useLayoutEffect(() => {
    if (!following) return;
    const element = pane.current!;
    element.scrollTop = element.scrollHeight;
    lastTop.current = element.scrollTop;
  }, [screen, following]);

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = pane.current!;
    // New lines also leave the pane short of the end; only a move upwards is the reader's doing.
    if (scrollHeight - scrollTop - clientHeight <= SLACK_PX) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  }

  function jumpToEnd(): void {
    setFollowing(true);
    pane.current!.focus({ preventScroll: true });
  }

  return (
    <section className="log">
      <div className="heading">
        <h2>Log</h2>
        {screen.cut && (
          <p className="muted">
            The start is cut. For all of it, run <code>tuppence logs {jobId}</code>.
          </p>
        )}
      </div>
      <div ref={pane} className="card" role="log" aria-label="Log" tabIndex={0} onScroll={onScroll}>
        {screen.lines.length === 0 && (
          <p className="placeholder">{finished ? "No output." : "No output yet."}</p>
        )}
        {screen.lines.map((text, i) => (
          <Line key={screen.first + i} text={text} />
        ))}
      </div>
      {!following && <button onClick={jumpToEnd}>Jump to end</button>}
    </section>
  );
}

const Line = memo(function Line({ text }: { text: string }): ReactNode {
  return <div className={text.startsWith(OWN_PREFIX) ? "own" : undefined}>{`${text}\n`}</div>;
});
