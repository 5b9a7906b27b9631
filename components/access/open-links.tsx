import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { formatDate } from "@/lib/model/format";
import type { InvitationView } from "@/lib/model/views/access";

export function OpenLinks({ invitations }: { invitations: InvitationView[] }): ReactNode {
  if (invitations.length === 0) return null;
  return (
    <Card flush title="Links not yet used" hint="To replace a lost link, make another for the same email.">
      <ul>
        {invitations.map(({ id, email, purpose, role, teams, expiresAt }) => (
          <li key={id} className="flex items-center gap-3 border-t px-4 py-2">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p className="font-medium">{email}</p>
              <p className="text-xs text-muted">
                {purpose === "reset" ? "Password reset" : `Invited as ${role}`}
                {teams.length > 0 && ` in ${teams.join(", ")}`} · until {formatDate(expiresAt)}
              </p>
            </div>
            <ConfirmButton
              label="Withdraw"
              variant="quiet"
              question={`Withdraw the link for ${email}?`}
              method="DELETE"
              path={`/api/v1/invitations/${id}`}
            >
              It stops working at once.
            </ConfirmButton>
          </li>
        ))}
      </ul>
    </Card>
  );
}
