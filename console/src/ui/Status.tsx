// A job's state or an attempt's outcome, as a word with an icon and a colour.
import type { ReactNode } from "react";
import type { JobState, Outcome } from "../api/types";
import "./Status.css";

const ICONS = {
  clock: "M6 1.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M6 3.8V6l1.5 1",
  play: "M3.5 2.3v7.4L9.7 6z",
  again: "M10 7a4.1 4.1 0 1 1-.6-3.4M10 1.5V4H7.5",
  tick: "M2 6.4l2.7 2.7L10 3.3",
  cross: "M2.8 2.8l6.4 6.4M9.2 2.8L2.8 9.2",
  stop: "M2.8 2.8h6.4v6.4H2.8z",
  bolt: "M6.8 1.3L2.6 6.8H6l-.8 3.9l4.2-5.5H6z",
};

const LOOKS: Record<JobState | Outcome, { tone: string; icon: string }> = {
  queued: { tone: "idle", icon: ICONS.clock },
  starting: { tone: "busy", icon: ICONS.clock },
  running: { tone: "busy", icon: ICONS.play },
  recovering: { tone: "warn", icon: ICONS.again },
  succeeded: { tone: "good", icon: ICONS.tick },
  failed: { tone: "bad", icon: ICONS.cross },
  cancelled: { tone: "idle", icon: ICONS.stop },
  preempted: { tone: "warn", icon: ICONS.bolt },
  lost: { tone: "warn", icon: ICONS.cross },
  timed_out: { tone: "bad", icon: ICONS.clock },
};

export function Status({ of }: { of: JobState | Outcome }): ReactNode {
  // A page left open across an upgrade may meet a state that it does not know.
  const { tone, icon } = LOOKS[of] ?? LOOKS.queued;
  return (
    <span className="status" data-tone={tone}>
      <svg viewBox="0 0 12 12" aria-hidden="true">
        <path d={icon} />
      </svg>
      {of.replace("_", " ")}
    </span>
  );
}
