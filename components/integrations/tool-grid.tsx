import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { INTEGRATIONS } from "@/lib/model/integrations/all";
import { withQuery } from "@/lib/model/links";

export function ToolGrid(): ReactNode {
  return (
    <Card
      title="Send results after every run"
      hint="Each tool takes a few lines, with this server's address filled in."
    >
      <ul className="grid gap-2 sm:grid-cols-2 xl:grid-cols-3">
        {INTEGRATIONS.map(({ id, name, gives }) => (
          <li key={id} className="grid">
            <Link
              href={withQuery("/integrations", { tool: id })}
              className="rounded-md border px-3 py-2 hover:bg-sunken"
            >
              <span className="block font-medium">{name}</span>
              <span className="block text-xs text-muted">{gives}</span>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
