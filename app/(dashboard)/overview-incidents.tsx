import type { ReactNode } from "react";
import type { Actor } from "@/lib/model/actor";

export async function OpenIncidents(_props: { actor: Actor; environment?: string }): Promise<ReactNode> {
  return null;
}
