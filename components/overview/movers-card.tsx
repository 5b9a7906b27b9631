import clsx from "clsx";
import { TrendingDown, TrendingUp } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { MoreLink } from "@/components/ui/more-link";
import { formatRate } from "@/lib/model/format";
import { isOverLimit } from "@/lib/model/ledger";
import { dropRatesLink, joinNames } from "@/lib/model/listing";
import type { Mover } from "@/lib/model/views/overview";

function MoverItem({ name, dropRate, usualRate, dropLimit }: Mover): ReactNode {
  const Arrow = dropRate > usualRate ? TrendingUp : TrendingDown;
  const isOver = isOverLimit(dropRate, dropLimit);
  return (
    <li className="flex items-center gap-2 border-t px-4 py-2">
      <DatasetName name={name} />
      <span className="numeric ml-auto text-xs text-muted">{formatRate(usualRate)}</span>
      <Arrow
        role="img"
        aria-label={`${dropRate > usualRate ? "up" : "down"} to${isOver ? ", over its limit," : ""}`}
        className={clsx("size-3.5 shrink-0", isOver ? "text-bad" : "text-muted")}
      />
      <span className={clsx("numeric min-w-10 font-medium", isOver && "text-bad")}>{formatRate(dropRate)}</span>
    </li>
  );
}

export function MoversCard({ movers }: { movers: Mover[] }): ReactNode {
  const compare = (
    <MoreLink href={dropRatesLink({ datasets: joinNames(movers.map(({ name }) => name)) })}>Compare</MoreLink>
  );
  return (
    <Card title="Biggest movers" hint="Usual drop rate, and the latest" actions={movers.length > 0 && compare} flush>
      {movers.length === 0 ? (
        <p className="px-4 pb-4 text-muted">No recent drop rate is far from its usual.</p>
      ) : (
        <ol>
          {movers.map((mover) => (
            <MoverItem key={mover.name} {...mover} />
          ))}
        </ol>
      )}
    </Card>
  );
}
