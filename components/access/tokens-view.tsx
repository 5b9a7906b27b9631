import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Badge } from "@/components/ui/status";
import type { Permission } from "@/lib/model/actor";
import { formatDate } from "@/lib/model/format";
import type { TokenView } from "@/lib/model/views/access";
import { RoleBadge } from "./role-badge";
import { TokenDialog } from "./token-dialog";

function hasEnded({ state }: TokenView): boolean {
  return state === "revoked" || state === "expired";
}

function Named({ token: { name, user, createdAt }, showUser }: { token: TokenView; showUser: boolean }): ReactNode {
  return (
    <>
      <p className="font-medium">{name}</p>
      <p className="text-xs text-muted">
        Made {formatDate(createdAt)} {showUser && (user ? `by ${user}` : "with the admin token")}
      </p>
    </>
  );
}

function Role(token: TokenView): ReactNode {
  const { role, actsAs } = token;
  return (
    <>
      <RoleBadge role={role} />
      {!hasEnded(token) && actsAs !== role && (
        <p className="text-xs text-warn">
          {actsAs ? `Acts as ${actsAs}, like its user` : "Suspended: its user lacks the role"}
        </p>
      )}
    </>
  );
}

function Revocation(token: TokenView): ReactNode {
  const { id, name, state } = token;
  if (hasEnded(token)) return <Badge>{state === "revoked" ? "Revoked" : "Expired"}</Badge>;
  return (
    <ConfirmButton
      label="Revoke"
      variant="quiet"
      question={`Revoke ${name}?`}
      method="DELETE"
      path={`/api/v1/tokens/${id}`}
    >
      It stops working at once, and so does any token that was made with it. This cannot be undone.
    </ConfirmButton>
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
        <DataTable
          label="Tokens"
          rows={tokens.toSorted((a, b) => Number(hasEnded(a)) - Number(hasEnded(b)))}
          keyOf={({ id }) => id}
          rowClass={(token) => hasEnded(token) && "text-muted"}
          columns={[
            {
              heading: "Name",
              className: "wrap-anywhere",
              cell: (token) => <Named token={token} showUser={isAdmin} />,
            },
            { heading: "Role", cell: (token) => <Role {...token} /> },
            {
              heading: "Environment",
              from: "4xl",
              cell: ({ environment }) => environment ?? <span className="text-muted">Any</span>,
            },
            { heading: "Last used", from: "2xl", cell: ({ lastUsedAt }) => <Ago time={lastUsedAt} /> },
            {
              heading: "Expires",
              from: "4xl",
              className: "whitespace-nowrap",
              cell: ({ expiresAt }) => (expiresAt ? formatDate(expiresAt) : <span className="text-muted">never</span>),
            },
            {
              heading: "Actions",
              unlabelled: true,
              className: "text-right",
              cell: (token) => <Revocation {...token} />,
            },
          ]}
        />
      )}
    </Card>
  );
}
