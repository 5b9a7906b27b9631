// For the pages that need no sign-in. Their forms refresh the page on success, and these send the user on.
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { may } from "@/lib/model/actor";
import { type SignInWays, SSO_START } from "@/lib/model/sso";
import { ByLink, type InvitationView } from "@/lib/model/views/access";
import { readSettings } from "@/lib/platform/settings";
import { passwordsAreOn, readSsoSettings } from "@/lib/platform/sign-in-settings";
import { authenticate } from "@/lib/services/access/authenticate";
import { findInvitation } from "@/lib/services/access/invitations/read";
import type { SearchParams } from "./request";

export function signInWays(): SignInWays {
  const label = readSsoSettings()?.label;
  // The attempt's cookie must be set on the address that the provider returns to.
  const start = (URL.parse(readSettings().publicUrl ?? "")?.origin ?? "") + SSO_START;
  return { passwords: passwordsAreOn(), sso: label ? { label, start } : undefined };
}

export async function leaveIfSignedIn(destination: string): Promise<void> {
  const actor = await authenticate(await headers());
  if (actor && may(actor, "viewer")) redirect(destination);
}

export async function followLink(
  search: SearchParams,
): Promise<{ token: string; invitation: InvitationView } | undefined> {
  const link = ByLink.safeParse(search).data;
  const invitation = link && (await findInvitation(link));
  if (link && invitation) return { token: link.token, invitation };
  await leaveIfSignedIn("/");
  return undefined;
}
