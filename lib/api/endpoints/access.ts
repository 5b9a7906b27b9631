import * as z from "zod";
import { addressOf, answerWithSession, originOf } from "@/lib/api/browser";
import { type Endpoint, endpoint, publicEndpoint } from "@/lib/api/endpoint";
import {
  AcceptInput,
  AuditQuery,
  AuditView,
  ById,
  ByLink,
  InvitationView,
  InviteInput,
  Me,
  NewToken,
  OneTimeLink,
  PasswordInput,
  RenameInput,
  ResetInput,
  SignInInput,
  TeamChange,
  TeamInput,
  TeamView,
  TokenInput,
  TokenView,
  UserChange,
  UserView,
} from "@/lib/model/views/access";
import { Done, pageOf } from "@/lib/model/views/common";
import { changePassword } from "@/lib/services/access/account/change-password";
import { readMe } from "@/lib/services/access/account/read";
import { renameMe } from "@/lib/services/access/account/rename";
import { authenticate } from "@/lib/services/access/authenticate";
import { acceptInvitation } from "@/lib/services/access/invitations/accept";
import { inviteUser, issueResetLink } from "@/lib/services/access/invitations/issue";
import { listInvitations, requireInvitation } from "@/lib/services/access/invitations/read";
import { withdrawInvitation } from "@/lib/services/access/invitations/withdraw";
import { listAudit } from "@/lib/services/access/list-audit";
import { signIn } from "@/lib/services/access/sessions/sign-in";
import { signOut } from "@/lib/services/access/sessions/sign-out";
import { listTeams } from "@/lib/services/access/teams/list";
import { removeTeam } from "@/lib/services/access/teams/remove";
import { changeTeam, createTeam } from "@/lib/services/access/teams/save";
import { createToken } from "@/lib/services/access/tokens/create";
import { listTokens } from "@/lib/services/access/tokens/list";
import { revokeToken } from "@/lib/services/access/tokens/revoke";
import { changeUser } from "@/lib/services/access/users/change";
import { listUsers } from "@/lib/services/access/users/list";
import { removeUser } from "@/lib/services/access/users/remove";

const NO_INPUT = z.object({});

export const ACCESS_ENDPOINTS: Endpoint[] = [
  publicEndpoint({
    method: "POST",
    path: "/api/v1/session",
    summary: "Sign in, and set the session cookie",
    input: SignInInput,
    output: Done,
    run: async (input, { headers }) => answerWithSession(headers, await signIn(input, addressOf(headers))),
  }),
  publicEndpoint({
    method: "DELETE",
    path: "/api/v1/session",
    summary: "Sign out, and clear the session cookie",
    input: NO_INPUT,
    output: Done,
    run: async (_input, { headers }) => {
      await signOut(await authenticate(headers));
      return answerWithSession(headers, undefined);
    },
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/me",
    summary: "Who is asking",
    input: NO_INPUT,
    output: Me,
    run: readMe,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/me",
    summary: "Change your name",
    input: RenameInput,
    output: Done,
    run: renameMe,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/me/password",
    summary: "Change your password, and end your other sessions",
    input: PasswordInput,
    output: Done,
    run: (actor, input, { headers }) => changePassword(actor, input, addressOf(headers)),
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/users",
    summary: "List users",
    input: NO_INPUT,
    output: pageOf(UserView),
    run: listUsers,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/users/{id}",
    summary: "Change a user's role or teams",
    input: UserChange,
    output: Done,
    run: changeUser,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/users/{id}",
    summary: "Remove a user, with their sessions and tokens",
    input: ById,
    output: Done,
    run: removeUser,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/password-resets",
    summary: "Make a one-time link that sets a user's password",
    input: ResetInput,
    output: OneTimeLink,
    run: (actor, input, { headers }) => issueResetLink(actor, input, originOf(headers)),
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/invitations",
    summary: "List the links that have not been used",
    input: NO_INPUT,
    output: pageOf(InvitationView),
    run: listInvitations,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/invitations",
    summary: "Make a one-time link that creates an account",
    input: InviteInput,
    output: OneTimeLink,
    run: (actor, input, { headers }) => inviteUser(actor, input, originOf(headers)),
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/invitations/{id}",
    summary: "Withdraw a link",
    input: ById,
    output: Done,
    run: withdrawInvitation,
  }),
  publicEndpoint({
    method: "GET",
    path: "/api/v1/invitations/preview",
    summary: "Read what a link offers",
    input: ByLink,
    output: InvitationView,
    run: (input) => requireInvitation(input),
  }),
  publicEndpoint({
    method: "POST",
    path: "/api/v1/invitations/accept",
    summary: "Use a link, and sign in",
    input: AcceptInput,
    output: Done,
    run: async (input, { headers }) => answerWithSession(headers, await acceptInvitation(input)),
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/teams",
    summary: "List teams and their members",
    input: NO_INPUT,
    output: pageOf(TeamView),
    run: listTeams,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/teams",
    summary: "Create a team",
    input: TeamInput,
    output: TeamView,
    run: createTeam,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/teams/{id}",
    summary: "Rename a team, or set its members",
    input: TeamChange,
    output: TeamView,
    run: changeTeam,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/teams/{id}",
    summary: "Remove a team",
    input: ById,
    output: Done,
    run: removeTeam,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/tokens",
    summary: "List your tokens, or everyone's for an admin",
    input: NO_INPUT,
    output: pageOf(TokenView),
    run: listTokens,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/tokens",
    summary: "Create a token",
    input: TokenInput,
    output: NewToken,
    run: createToken,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/tokens/{id}",
    summary: "Revoke a token, and those it made",
    input: ById,
    output: Done,
    run: revokeToken,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/audit",
    summary: "List changes, newest first",
    input: AuditQuery,
    output: pageOf(AuditView),
    run: listAudit,
  }),
];
