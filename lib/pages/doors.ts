// For the pages that need no sign-in. Their forms refresh the page on success, and these send the user on.
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { may } from "@/lib/model/actor";
import { ByLink, type InvitationView } from "@/lib/model/views/access";
import { authenticate } from "@/lib/services/access/authenticate";
import { findInvitation } from "@/lib/services/access/invitations/read";
import type { SearchParams } from "./request";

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
