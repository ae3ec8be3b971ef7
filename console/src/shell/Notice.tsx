// Pages that have nothing to show, and say what to do about it.
import type { ReactNode } from "react";
import { Link } from "./router";
import { useTitle } from "./useTitle";

export function Notice({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useTitle(title);
  return (
    <div className="notice">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function NotFound({ title }: { title: string }): ReactNode {
  return (
    <Notice title={title}>
      <p>
        Check the address, or <Link href="/">see all jobs</Link>.
      </p>
    </Notice>
  );
}
