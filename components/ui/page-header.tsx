import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link";

/** From a page about one thing to the list that it is in. */
export function BackLink({ href, label }: { href: string; label: string }): ReactNode {
  return (
    <Link href={href} className="-mt-1.5 flex w-fit items-center gap-0.5 py-1.5 text-muted hover:text-ink">
      <ChevronLeft className="-ml-1 size-4" />
      {label}
    </Link>
  );
}

interface PageHeaderProps {
  back?: { href: string; label: string };
  title: string;
  badges?: ReactNode;
  /** The page's answer, or what it is for, in a sentence. */
  lead?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ back, title, badges, lead, actions }: PageHeaderProps): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-80">
        {back && <BackLink {...back} />}
        <h1 className="flex flex-wrap items-center gap-x-2.5 gap-y-1 font-semibold wrap-anywhere">
          <span className="text-xl tracking-tight">{title}</span>
          {badges}
        </h1>
        {lead && <p className="mt-0.5 text-muted">{lead}</p>}
      </div>
      {actions && (
        <div className="flex flex-wrap items-center gap-2 empty:hidden max-sm:w-full max-sm:[&>input]:flex-[50%]">
          {actions}
        </div>
      )}
    </header>
  );
}
