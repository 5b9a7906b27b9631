import type { ReactNode } from "react";
import { OfferedSchemas } from "@/components/schemas/offered-schemas";
import { OFFER_HINT } from "@/components/schemas/schema-list";
import { Card } from "@/components/ui/card";
import type { SectionProps } from "./section-props";

export function SchemasSection({ connection: { name, stored } }: SectionProps): ReactNode {
  return (
    <Card flush title="Monitor a schema" hint={OFFER_HINT}>
      <OfferedSchemas key={stored?.at} connection={name} />
    </Card>
  );
}
