"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Segmented } from "@/components/ui/tabs";
import { counted } from "@/lib/model/format";
import type { Query } from "@/lib/model/links";
import { columnLabel } from "./node-parts";
import { linkWith, type Place } from "./place";

const DIRECTIONS = { upstream: "Upstream", both: "Both", downstream: "Downstream" };
const DEPTHS = [1, 2, 3, 5, 10, 20];

export function GraphToolbar({ place, columns }: { place: Place; columns: string[] }): ReactNode {
  const router = useRouter();
  const reframed = (changes: Query): string => linkWith(place, { expand: undefined, ...changes });
  const go = (changes: Query): void => router.push(reframed(changes), { scroll: false });
  const traceable = [...new Set([...columns, place.column ?? []].flat())];
  return (
    <div className="flex flex-wrap items-center gap-2 border-b p-2.5">
      <Segmented
        label="Direction"
        choices={Object.entries(DIRECTIONS).map(([direction, label]) => ({
          label,
          href: reframed({ direction }),
          current: direction === place.direction,
        }))}
      />
      <Select aria-label="Depth" value={place.depth} onChange={({ target }) => go({ depth: Number(target.value) })}>
        {[...new Set([...DEPTHS, place.depth])].map((depth) => (
          <option key={depth} value={depth}>
            {counted(depth, "hop")}
          </option>
        ))}
      </Select>
      {place.expand && (
        <Link href={reframed({})} scroll={false} className="link px-1">
          Collapse
        </Link>
      )}
      {traceable.length > 0 && (
        <Select
          aria-label="Column"
          value={place.column ?? ""}
          onChange={({ target }) => go({ column: target.value, cursor: 0 })}
          className="max-w-56 sm:ml-auto"
        >
          <option value="">{place.column ? "Whole dataset" : "Trace a column"}</option>
          {traceable.map((column) => (
            <option key={column} value={column}>
              {columnLabel(column)}
            </option>
          ))}
        </Select>
      )}
    </div>
  );
}
