// Gives each view its own URL through the history API.
import { useSyncExternalStore, type ComponentProps, type MouseEvent, type ReactNode } from "react";

export function usePath(): string {
  return useSyncExternalStore(onNavigation, () => location.pathname);
}

export function Link(props: ComponentProps<"a"> & { href: string }): ReactNode {
  function follow(event: MouseEvent): void {
    // These ask for a new tab or window, which is the browser's business.
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (props.href === location.pathname) return;
    history.pushState(null, "", props.href);
    dispatchEvent(new PopStateEvent("popstate"));
    scrollTo(0, 0);
    // The link is about to vanish, and would take the keyboard's place in the page with it.
    document.querySelector("main")?.focus({ preventScroll: true });
  }
  return <a {...props} onClick={follow} />;
}

function onNavigation(listener: () => void): () => void {
  addEventListener("popstate", listener);
  return () => removeEventListener("popstate", listener);
}
