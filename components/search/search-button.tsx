"use client";

import { Search } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { createPortal } from "react-dom";

const loadPalette = (): Promise<typeof import("./palette")> => import("./palette");
const Palette = lazy(async () => ({ default: (await loadPalette()).Palette }));

function opensPalette({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return key === "k";
  return key === "/" && !(target as Element).closest("input, textarea, select, dialog");
}

export function SearchButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (!opensPalette(event)) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener("keydown", onKeyDown);
    // Fetched once the page is up, so that the first letters typed after the shortcut are not lost.
    const preload = setTimeout(loadPalette, 500);
    return () => {
      removeEventListener("keydown", onKeyDown);
      clearTimeout(preload);
    };
  }, []);
  return (
    <>
      <button
        type="button"
        aria-keyshortcuts="Control+K Meta+K /"
        onClick={() => setOpen(true)}
        className="flex h-8 w-full shrink-0 items-center gap-2.5 rounded-md border bg-canvas pr-1.5 pl-2.5 text-muted hover:border-line-strong hover:text-ink"
      >
        <Search className="size-4" />
        Search
        <kbd aria-hidden className="ml-auto rounded border bg-surface px-1.5 font-sans text-xs">
          /
        </kbd>
      </button>
      {/* In the body, because the sidebar is hidden in a narrow window. */}
      {isOpen &&
        createPortal(
          <Suspense>
            <Palette onClose={() => setOpen(false)} />
          </Suspense>,
          document.body,
        )}
    </>
  );
}
