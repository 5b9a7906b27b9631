"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { type CSSProperties, type ReactNode, useEffect, useRef } from "react";

const CENTRED = "mx-auto max-w-[calc(100vw-2rem)] rounded-xl border backdrop:bg-[#0008]";
const SHAPES = {
  usual: `${CENTRED} mt-[12vh] max-h-[85dvh] w-lg`,
  wide: `${CENTRED} mt-[6vh] max-h-[90dvh] w-3xl`,
  drawer: "ml-auto h-dvh max-h-none w-xl max-w-full border-l backdrop:bg-[#0004]",
  /** `style` says where. */
  placed: "w-80 rounded-lg border backdrop:bg-transparent",
};

interface DialogProps {
  title: string;
  onClose(): void;
  /** No heading or padding, for content that brings its own. */
  bare?: boolean;
  shape?: keyof typeof SHAPES;
  style?: CSSProperties;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser traps focus, and closes it on Escape or a click outside. */
export function Dialog({ title, onClose, bare, shape = "usual", style, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const opener = useRef<Element>(null);
  useEffect(() => {
    opener.current ??= document.activeElement;
    if (!dialog.current?.open) dialog.current?.showModal();
    // The browser gives focus back when it closes a dialog, but not when React removes one.
    return () => {
      if (document.activeElement === document.body) (opener.current as HTMLElement).focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      closedby="any"
      aria-label={title}
      onClose={onClose}
      style={style}
      className={clsx("bg-surface text-left font-normal whitespace-normal text-ink shadow-2xl", SHAPES[shape])}
    >
      {bare ? (
        children
      ) : (
        <div className="grid grid-cols-1 gap-4 p-5">
          <h2 className="pr-8 text-base font-semibold wrap-anywhere">{title}</h2>
          {children}
          <button
            type="button"
            aria-label="Close"
            onClick={onClose}
            className="icon-button absolute top-4 right-3 pointer-coarse:top-2.5"
          >
            <X />
          </button>
        </div>
      )}
    </dialog>
  );
}
