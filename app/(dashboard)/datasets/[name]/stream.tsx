import type { ReactNode } from "react";
import { LazyStreamCard } from "@/components/stream/lazy-stream-card";
import { findStreamView } from "@/lib/services/streams/read";
import type { TabProps } from "./tab-props";

export async function StreamSection({ actor, dataset: { key, environment }, query }: TabProps): Promise<ReactNode> {
  const range = query.stream ?? "live";
  const stream = await findStreamView(actor, { name: key, environment, range });
  return stream && <LazyStreamCard key={`${key} ${range}`} name={key} query={query} first={stream} />;
}
