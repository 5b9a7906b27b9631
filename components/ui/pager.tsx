import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "./button";
import { Link } from "./link";

interface PagerProps {
  /** Such as "51 to 100 of 4,980". */
  children?: ReactNode;
  back?: string;
  backLabel?: string;
  forward?: string;
  forwardLabel?: string;
}

export function Pager({
  children,
  back,
  backLabel = "Previous",
  forward,
  forwardLabel = "Next",
}: PagerProps): ReactNode {
  if (!children && !back && !forward) return null;
  return (
    <div className="flex min-h-12 items-center gap-2 border-t px-4 py-2">
      <p className="flex-1 text-muted tabular-nums">{children}</p>
      {back && (
        <Link href={back} className={buttonClass()}>
          <ChevronLeft />
          {backLabel}
        </Link>
      )}
      {forward && (
        <Link href={forward} className={buttonClass()}>
          {forwardLabel}
          <ChevronRight />
        </Link>
      )}
    </div>
  );
}

/** For a list in order of time, which is read by a cursor and so has no way back but to its start. */
export function TimePager({ newest, older }: { newest?: string; older?: string }): ReactNode {
  return <Pager back={newest} backLabel="Newest" forward={older} forwardLabel="Older" />;
}
