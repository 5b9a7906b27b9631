import clsx from "clsx";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { EmptyState } from "@/components/ui/empty-state";
import { Badge } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
import type { Permission } from "@/lib/model/actor";
import { formatDate } from "@/lib/model/format";
import type { TokenView } from "@/lib/model/views/access";
import { RoleBadge } from "./role-badge";
import { TokenDialog } from "./token-dialog";

function hasEnded({ state }: TokenView): boolean {
  return state === "revoked" || state === "expired";
}

function TokenRow({ token, showUser }: { token: TokenView; showUser: boolean }): ReactNode {
  const { id, name, role, actsAs, state, environment, user, createdAt, lastUsedAt, expiresAt } = token;
  const ended = hasEnded(token);
  return (
    <tr className={clsx(ended && "text-muted")}>
      <td className="wrap-anywhere">
        <p className="font-medium">{name}</p>
        <p className="text-xs text-muted">
          Made {formatDate(createdAt)} {showUser && (user ? `by ${user}` : "with the admin token")}
        </p>
      </td>
      <td>
        <RoleBadge role={role} />
        {!ended && actsAs !== role && (
          <p className="text-xs text-warn">
            {actsAs ? `Acts as ${actsAs}, like its user` : "Suspended: its user lacks the role"}
          </p>
        )}
      </td>
      <td className="max-xl:hidden">{environment ?? <span className="text-muted">Any</span>}</td>
      <td className="max-sm:hidden">
        <Ago time={lastUsedAt} />
      </td>
      <td className="whitespace-nowrap max-xl:hidden">
        {expiresAt ? formatDate(expiresAt) : <span className="text-muted">never</span>}
      </td>
      <td className="text-right">
        {ended ? (
          <Badge>{state === "revoked" ? "Revoked" : "Expired"}</Badge>
        ) : (
          <ConfirmButton
            label="Revoke"
            variant="quiet"
            question={`Revoke ${name}?`}
            method="DELETE"
            path={`/api/v1/tokens/${id}`}
          >
            It stops working at once, and so does any token that was made with it. This cannot be undone.
          </ConfirmButton>
        )}
      </td>
    </tr>
  );
}

export function TokensView({ tokens, role }: { tokens: TokenView[]; role: Permission }): ReactNode {
  const isAdmin = role === "admin";
  return (
    <Card
      flush
      title={isAdmin ? "Everyone's tokens" : "Your tokens"}
      hint="For pipelines and scripts. A token never does more than its user may."
      actions={<TokenDialog role={role} />}
    >
      {tokens.length === 0 ? (
        <EmptyState icon={KeyRound} title="No tokens yet">
          {role === "viewer"
            ? "Make one to read Sluice from a script."
            : "Give each pipeline an ingest-only token of its own: it can send results and read nothing."}
        </EmptyState>
      ) : (
        <Table label="Tokens">
          <thead>
            <tr>
              <th>Name</th>
              <th>Role</th>
              <th className="max-xl:hidden">Environment</th>
              <th className="max-sm:hidden">Last used</th>
              <th className="max-xl:hidden">Expires</th>
              <th>
                <span className="sr-only">Actions</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {tokens
              .toSorted((a, b) => Number(hasEnded(a)) - Number(hasEnded(b)))
              .map((token) => (
                <TokenRow key={token.id} token={token} showUser={isAdmin} />
              ))}
          </tbody>
        </Table>
      )}
    </Card>
  );
}
