import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { DiffPage } from "@/components/diffs/diff-page";
import { ById } from "@/lib/model/views/access";
import { currentActor, orNotFound, type PageProps } from "@/lib/pages/request";
import { readDiff } from "@/lib/services/diffs/read";

type Props = PageProps<{ id: string }>;

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Diff ${(await params).id}` };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  const actor = await currentActor();
  const diff = await orNotFound(readDiff(actor, ById.safeParse(await params).data ?? notFound()));
  return <DiffPage diff={diff} environment={diff.environment === actor.environment ? undefined : diff.environment} />;
}
