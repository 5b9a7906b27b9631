import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "./link";

interface ChoicesProps {
  label: string;
  choices: { label: ReactNode; href: string; current: boolean }[];
}

/** Sections of a page. They are links, so the tab lives in the URL. */
export function Tabs({ label, choices }: ChoicesProps): ReactNode {
  return (
    <nav aria-label={label} className="flex gap-4 sm:gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]">
      {choices.map(({ label, href, current }) => (
        <Link
          key={href}
          href={href}
          scroll={false}
          aria-current={current ? "page" : undefined}
          className={clsx(
            "flex items-center gap-1.5 border-b-2 py-2 pointer-coarse:py-2.5 font-medium whitespace-nowrap -outline-offset-2",
            current ? "border-accent" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

/** One of a few views of the same thing. */
export function Segmented({ label, choices }: ChoicesProps): ReactNode {
  return (
    <nav
      aria-label={label}
      className="inline-flex h-control max-w-full overflow-x-auto rounded-md border bg-sunken p-0.5"
    >
      {choices.map(({ label, href, current }) => (
        <Link
          key={href}
          href={href}
          scroll={false}
          aria-current={current ? "true" : undefined}
          className={clsx(
            "flex items-center gap-1.5 rounded px-2.5 text-xs font-medium whitespace-nowrap -outline-offset-2",
            current ? "bg-surface shadow-xs ring-1 ring-line" : "text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
