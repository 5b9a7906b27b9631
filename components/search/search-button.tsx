"use client";

import { Search } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { createPortal } from "react-dom";

function opensPalette({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return key === "k";
  return key === "/" && !(target as Element).closest("input, textarea, select, dialog");
}

export function SearchButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  // Fetched once the page is up. `lazy` would suspend on the first opening, and lose the first letters typed.
  const [loaded, setLoaded] = useState<typeof import("./palette")>();
  useEffect(() => void import("./palette").then(setLoaded), []);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (!opensPalette(event)) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return (
    <>
      <button
        type="button"
        aria-keyshortcuts="Control+K Meta+K /"
        onClick={() => setOpen(true)}
        className="flex h-control w-full shrink-0 items-center gap-2.5 rounded-md border bg-canvas pr-1.5 pl-2.5 text-muted hover:border-line-strong hover:text-ink"
      >
        <Search className="size-4" />
        Search
        <kbd aria-hidden className="ml-auto rounded border bg-surface px-1.5 font-sans text-xs">
          /
        </kbd>
      </button>
      {/* In the body, because the sidebar is hidden in a narrow window. */}
      {isOpen && loaded && createPortal(<loaded.Palette onClose={() => setOpen(false)} />, document.body)}
    </>
  );
}
