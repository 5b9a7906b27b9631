import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** Cells are styled from here, so a long table's rows stay plain `tr` and `td`. Give numbers the class `numeric`. */
export function Table({ label, className, ...rest }: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    <section
      aria-label={`${label} table`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      tabIndex={0}
      className="@container relative overflow-x-auto -outline-offset-2"
    >
      <table aria-label={label} className={clsx("data-table", className)} {...rest} />
    </section>
  );
}
