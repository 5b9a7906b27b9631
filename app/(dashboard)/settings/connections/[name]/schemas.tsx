import type { ReactNode } from "react";
import type { SectionProps } from "./section-props";

export async function SchemasSection(_props: SectionProps): Promise<ReactNode> {
  return null;
}
