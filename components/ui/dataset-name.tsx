import type { ReactNode } from "react";
import { datasetLink } from "@/lib/model/links";
import { schemaOf } from "@/lib/model/names";
import { NameLink } from "./link";

/** A link to a dataset, with its schema toned down so that the table's name stands out. */
export function DatasetName({ name, href = datasetLink(name) }: { name: string; href?: string }): ReactNode {
  const split = schemaOf(name).length;
  return (
    <NameLink href={href}>
      {split > 0 && (
        <span className="font-normal text-muted">
          {name.slice(0, split + 1)}
          <wbr />
        </span>
      )}
      {split > 0 ? name.slice(split + 1) : name}
    </NameLink>
  );
}
