import { formatTime } from "@/lib/model/format";
import type { OneTimeLink } from "@/lib/model/views/access";
import { call } from "./client/call";
import { connect } from "./client/connect";
import { printProgress } from "./terminal";

/** The way back in for an admin who has forgotten their password. */
export async function resetPassword(email: string): Promise<void> {
  const { link, expiresAt } = await call<OneTimeLink>(await connect(), {
    method: "POST",
    path: "/api/v1/password-resets",
    body: { email },
  });
  printProgress(`This link works once, until ${formatTime(expiresAt)}:`);
  console.log(link);
}
