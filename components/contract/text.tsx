import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Card } from "@/components/ui/card";
import { CopyButton } from "@/components/ui/copyable";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { counted, formatTime } from "@/lib/model/format";
import type { ContractView } from "@/lib/model/views/contract";
import { YamlListing } from "./yaml-listing";

const TEXT_ID = "contract-text";

/** `version` is one that was asked for by name. */
export function NoContract({ name, version }: { name: string; version: string | undefined }): ReactNode {
  // Any other name could mean something to a shell.
  const dataset = /^\w[\w.-]*$/.test(name) ? name : "NAME";
  return (
    <Card>
      {version ? (
        <EmptyState icon={FileText} title="This version was never sent">
          Sluice has no text for <span className="font-mono text-xs wrap-anywhere">{version}</span>.
        </EmptyState>
      ) : (
        <EmptyState icon={FileText} title="No contract yet" command={`sluice init data.csv --dataset ${dataset}`}>
          A contract says what the rows must hold, and what happens to those that do not. Draft one from a file of this
          data. It appears here after its first{" "}
          <code className="font-mono text-xs whitespace-nowrap">sluice check</code>.
        </EmptyState>
      )}
    </Card>
  );
}

export function ContractText({ contract, links }: { contract: ContractView; links: DatasetLinks }): ReactNode {
  const { number, version, at, sentBy, current, text, unenforced } = contract;
  return (
    <div className="grid min-w-0 grid-cols-1 gap-4">
      {!current && (
        <Notice>
          This is an earlier version.{" "}
          <Link href={links.contract()} className="link">
            Show the current one
          </Link>
        </Notice>
      )}
      {unenforced.length > 0 && (
        <Card
          title="Not enforced"
          hint={`${counted(unenforced.length, "promise")} in this contract that Sluice does not check.`}
        >
          <ul
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
            tabIndex={0}
            className="grid max-h-56 list-disc gap-1 overflow-y-auto pl-4 wrap-anywhere marker:text-faint"
          >
            {[...new Set(unenforced)].map((promise) => (
              <li key={promise}>{promise.replace(/^contract:(\d+)/, "Line $1")}</li>
            ))}
          </ul>
        </Card>
      )}
      <Card
        flush
        title={`Version ${number}`}
        hint={
          <span className="wrap-anywhere">
            <span className="font-mono">{version}</span> · {formatTime(at)} · {sentBy}
          </span>
        }
        actions={<CopyButton source={TEXT_ID} className="icon-button" />}
        className="[&>header]:flex-nowrap"
      >
        <YamlListing id={TEXT_ID} text={text} />
      </Card>
    </div>
  );
}
