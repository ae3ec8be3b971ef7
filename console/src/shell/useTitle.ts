// Names the browser's tab, which is how people tell several open jobs apart.
import { useEffect } from "react";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Tuppence`;
  }, [title]);
}
