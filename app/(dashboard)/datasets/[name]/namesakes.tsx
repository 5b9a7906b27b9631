import type { ReactNode } from "react";
import type { TabProps } from "./tab-props";

export async function NamesakesSection(_props: TabProps): Promise<ReactNode> {
  return null;
}
