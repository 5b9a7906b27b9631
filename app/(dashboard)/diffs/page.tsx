import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DiffsView } from "@/components/diffs/diff-list";
import { DiffsQuery } from "@/lib/model/views/diffs";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { listDiffs } from "@/lib/services/diffs/list";

export const metadata: Metadata = { title: "Diffs" };

export default async function DiffsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const query = { ...readQuery(DiffsQuery, await searchParams), limit: 25 };
  return <DiffsView page={await orNotFound(listDiffs(actor, query))} query={query} />;
}
