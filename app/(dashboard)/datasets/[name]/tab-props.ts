import type { DatasetLinks } from "@/components/dataset/links";
import type { Actor } from "@/lib/model/actor";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { DatasetPageQuery } from "@/lib/model/views/dataset-page";
import type { PageProps } from "@/lib/pages/request";

export interface TabProps {
  actor: Actor;
  dataset: DatasetView;
  query: DatasetPageQuery;
  /** For a tab with parameters of its own. */
  searchParams: Awaited<PageProps["searchParams"]>;
  links: DatasetLinks;
}
