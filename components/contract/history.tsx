import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { TimePager } from "@/components/ui/pager";
import { Badge } from "@/components/ui/status";
import { counted } from "@/lib/model/format";
import type { Page } from "@/lib/model/views/common";
import type { ContractEntry } from "@/lib/model/views/contract";

const CHANGES_SHOWN = 6;

function ChangeList({ changes }: Pick<ContractEntry, "changes">): ReactNode {
  return (
    <ul className="mt-1.5 grid list-disc gap-1 pl-4 wrap-anywhere marker:text-faint">
      {changes.map(({ breaking, text }) => (
        <li key={text}>
          {breaking && (
            <span className="mr-1.5 inline-flex align-top">
              <Badge tone="warn">
                <TriangleAlert />
                Breaking
              </Badge>
            </span>
          )}
          {text}
        </li>
      ))}
    </ul>
  );
}

function Changes({ number, changes }: ContractEntry): ReactNode {
  if (changes.length === 0)
    return <p className="mt-1.5 text-muted">{number === 1 ? "The first version." : "Only its text changed."}</p>;
  const sorted = changes.toSorted((a, b) => Number(b.breaking) - Number(a.breaking));
  const rest = sorted.slice(CHANGES_SHOWN);
  return (
    <>
      <ChangeList changes={sorted.slice(0, CHANGES_SHOWN)} />
      {rest.length > 0 && (
        <details className="mt-1.5">
          <summary className="text-muted">{counted(rest.length, "more change")}</summary>
          <ChangeList changes={rest} />
        </details>
      )}
    </>
  );
}

interface ContractHistoryProps {
  page: Page<ContractEntry>;
  /** The number of the entry whose text is shown. */
  shown: number | undefined;
  isFirstPage: boolean;
  links: DatasetLinks;
}

export function ContractHistory({ page: { items, next }, shown, isFirstPage, links }: ContractHistoryProps): ReactNode {
  return (
    <Card flush title="History" hint="Newest first. A breaking change can hurt those who read the dataset.">
      <ol>
        {items.map((entry) => (
          <li
            key={entry.number}
            className={clsx("border-t px-4 py-3", entry.number === shown && "shadow-[inset_2px_0_var(--color-accent)]")}
          >
            <div className="flex items-center gap-2">
              <Link
                href={links.here({ version: !entry.current && entry.version })}
                aria-current={entry.number === shown ? "true" : undefined}
                className="font-medium hover:underline"
              >
                Version {entry.number}
              </Link>
              {entry.current && <Badge tone="accent">Current</Badge>}
              <span className="ml-auto font-mono text-xs text-muted">{entry.version}</span>
            </div>
            <p className="text-xs text-muted wrap-anywhere">
              <Ago time={entry.at} /> · {entry.sentBy}
            </p>
            <Changes {...entry} />
          </li>
        ))}
      </ol>
      <TimePager
        newest={isFirstPage ? undefined : links.here({ historyFrom: undefined })}
        older={next ? links.here({ historyFrom: next }) : undefined}
      />
    </Card>
  );
}
