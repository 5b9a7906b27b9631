import clsx from "clsx";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { INTEGRATIONS } from "@/lib/model/integrations/all";
import type { Integration } from "@/lib/model/integrations/integration";
import { withQuery } from "@/lib/model/links";
import { RecipeLines, Worded } from "./recipe-lines";

function ToolList({ chosen }: { chosen: Integration }): ReactNode {
  return (
    <nav aria-label="Tools" className="flex flex-wrap content-start gap-1 lg:flex-col">
      {INTEGRATIONS.map(({ id, name }) => (
        <Link
          key={id}
          href={withQuery("/integrations", { tool: id })}
          scroll={false}
          aria-current={id === chosen.id ? "page" : undefined}
          className={clsx(
            "rounded-md px-2.5 py-1.5 font-medium max-lg:border",
            id === chosen.id ? "bg-accent-soft text-accent" : "text-muted hover:bg-sunken hover:text-ink",
          )}
        >
          {name}
        </Link>
      ))}
    </nav>
  );
}

interface IntegrationsViewProps {
  chosen: Integration;
  /** This server's. */
  url: string;
  isAdmin: boolean;
}

export function IntegrationsView({ chosen, url, isAdmin }: IntegrationsViewProps): ReactNode {
  const { name, gives, recipes, notes, page } = chosen;
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(URL.parse(url)?.hostname ?? "");
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[13rem_minmax(0,1fr)]">
      <ToolList chosen={chosen} />
      <Card title={name} hint={gives}>
        <div className="grid gap-4">
          {recipes.length > 0 && (
            <Notice>
              Put an{" "}
              <Link href="/settings/tokens" className="link">
                ingest token
              </Link>{" "}
              in <Worded text="`SLUICE_TOKEN`" />. It can send results, and decides their environment.
              {isLoopback && " The address below works on this machine only."}
            </Notice>
          )}
          {recipes.map((recipe) => (
            <RecipeLines key={recipe.id} recipe={recipe} url={url} />
          ))}
          <ul className="grid list-disc gap-1 pl-4 text-muted wrap-anywhere">
            {notes.map((note) => (
              <li key={note}>
                <Worded text={note} />
              </li>
            ))}
          </ul>
          {page && isAdmin && (
            <Link href={page.href} className="link justify-self-start">
              {page.label} <ArrowRight className="inline size-3.5" />
            </Link>
          )}
        </div>
      </Card>
    </div>
  );
}
