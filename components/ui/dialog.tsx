"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";

interface DialogProps {
  title: string;
  onClose(): void;
  /** No heading or padding, for content that brings its own. */
  bare?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser traps focus, and closes it on Escape or a click outside. */
export function Dialog({ title, onClose, bare, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
  }, []);
  return (
    <dialog
      ref={dialog}
      closedby="any"
      aria-label={title}
      onClose={onClose}
      className="mx-auto mt-[12vh] w-lg max-w-[calc(100vw-2rem)] rounded-xl border bg-surface text-left font-normal whitespace-normal text-ink shadow-2xl backdrop:bg-[#0008]"
    >
      {bare ? (
        children
      ) : (
        <div className="grid gap-4 p-5">
          <h2 className="pr-8 text-base font-semibold wrap-anywhere">{title}</h2>
          {children}
          <button
            type="button"
            aria-label="Close"
            onClick={onClose}
            className="absolute top-4 right-4 rounded p-1 text-muted hover:text-ink"
          >
            <X className="size-4" />
          </button>
        </div>
      )}
    </dialog>
  );
}
