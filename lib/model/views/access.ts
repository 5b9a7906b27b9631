import * as z from "zod";
import { TOKEN_ROLES } from "@/lib/model/actor";
import { Environment, Label } from "@/lib/model/fields";
import { PASSWORD_LENGTH } from "@/lib/model/passwords";
import { SSO_PROBLEMS, type SsoProblem } from "@/lib/model/sso";
import { ROLES } from "@/lib/model/vocabulary";
import { IsoTime, Paging } from "./common";

const Id = z.coerce.number().int().min(1).max(2_147_483_647);
const Name = Label.max(100);
export const Email = Label.max(254)
  .toLowerCase()
  .regex(/^[^\s@]+@[^\s@]+$/, "must look like name@example.com");
const TypedPassword = z.string().max(1000);
const NewPassword = TypedPassword.min(PASSWORD_LENGTH, `needs at least ${PASSWORD_LENGTH} characters`);
const RoleName = z.enum(ROLES);
const TokenRole = z.enum(TOKEN_ROLES);
const TeamNames = z.array(Name).max(500);
const LinkSecret = z.string().max(200).describe("The `token` in the link.");

export const ById = z.object({ id: Id });
export type ById = z.output<typeof ById>;

export const SignInInput = z.object({ email: Email, password: TypedPassword });
export type SignInInput = z.output<typeof SignInInput>;

export const Me = z.object({
  name: z.string(),
  email: z.string().nullable().describe("Null for a token that belongs to no user."),
  role: TokenRole,
  teams: z.array(z.string()),
  environment: z.string(),
  hasPassword: z.boolean(),
});
export type Me = z.output<typeof Me>;

export const RenameInput = z.object({ name: Name });
export type RenameInput = z.output<typeof RenameInput>;

export const PasswordInput = z.object({ current: TypedPassword, password: NewPassword });
export type PasswordInput = z.output<typeof PasswordInput>;

export const UserView = z.object({
  id: z.int(),
  name: z.string(),
  email: z.string(),
  role: RoleName,
  teams: z.array(z.string()),
  tokens: z.int().describe("How many of their tokens are neither revoked nor expired."),
  createdAt: IsoTime,
});
export type UserView = z.output<typeof UserView>;

export const UserChange = z.strictObject({ id: Id, role: RoleName.optional(), teams: TeamNames.optional() });
export type UserChange = z.output<typeof UserChange>;

export const InviteInput = z.strictObject({
  email: Email,
  role: RoleName.default("viewer"),
  teams: TeamNames.default([]),
});
export type InviteInput = z.output<typeof InviteInput>;

export const ResetInput = z.object({ email: Email });
export type ResetInput = z.output<typeof ResetInput>;

export const OneTimeLink = z.object({ id: z.int(), link: z.string().describe("Shown only now."), expiresAt: IsoTime });
export type OneTimeLink = z.output<typeof OneTimeLink>;

export const InvitationView = z.object({
  id: z.int(),
  purpose: z.enum(["setup", "join", "reset"]),
  email: z.string().nullable(),
  role: RoleName,
  teams: z.array(z.string()),
  expiresAt: IsoTime,
});
export type InvitationView = z.output<typeof InvitationView>;

export const ByLink = z.object({ token: LinkSecret });
export type ByLink = z.output<typeof ByLink>;

export const AcceptInput = ByLink.extend({
  password: NewPassword.optional().describe("Needed unless passwords are turned off."),
  name: Name.optional().describe("Needed for a new account."),
  email: Email.optional().describe("Needed for the first admin. Other links carry their own."),
});
export type AcceptInput = z.output<typeof AcceptInput>;

export const TeamView = z.object({
  id: z.int(),
  name: z.string(),
  members: z.array(UserView.pick({ id: true, name: true, email: true, role: true })),
});
export type TeamView = z.output<typeof TeamView>;

const Members = z.array(Email).max(5000).describe("The email of every member.");
export const TeamInput = z.strictObject({ name: Name, members: Members.default([]) });
export type TeamInput = z.output<typeof TeamInput>;

export const TeamChange = z.strictObject({ id: Id, name: Name.optional(), members: Members.optional() });
export type TeamChange = z.output<typeof TeamChange>;

/** Strict, since a misspelt `environment` or `expiresInDays` would make a wider token than was meant. */
export const TokenInput = z.strictObject({
  name: Name,
  role: TokenRole,
  environment: Environment.optional().describe("The only environment it works in."),
  expiresInDays: z.int().min(1).max(3650).optional(),
});
export type TokenInput = z.output<typeof TokenInput>;

export const TokenView = z.object({
  id: z.int(),
  name: z.string(),
  role: TokenRole,
  actsAs: TokenRole.nullable().describe("Its role, held down to its user's. Null when it does not work."),
  state: z.enum(["active", "suspended", "expired", "revoked"]),
  environment: z.string().nullable(),
  user: z.string().nullable(),
  createdAt: IsoTime,
  lastUsedAt: IsoTime.nullable(),
  expiresAt: IsoTime.nullable(),
});
export type TokenView = z.output<typeof TokenView>;

export const NewToken = TokenView.extend({ token: z.string().describe("Shown only now.") });
export type NewToken = z.output<typeof NewToken>;

export const AuditQuery = z.object({
  ...Paging,
  cursor: Paging.cursor
    .unwrap()
    .regex(/^\d{1,9}$/, "is not the `next` of a page")
    .optional(),
  search: Label.optional(),
});
export type AuditQuery = z.output<typeof AuditQuery>;

export const AuditView = z.object({
  id: z.int(),
  at: IsoTime,
  actor: z.string(),
  action: z.string(),
  subject: z.string(),
  detail: z.string().nullable(),
});
export type AuditView = z.output<typeof AuditView>;

/** Resolved as a browser would, since `//host`, `/\host` and `/.//host` all lead to another site. */
function pathOnThisSite(wanted: string): string {
  const here = "http://sluice.invalid";
  const url = URL.parse(wanted, here);
  return url?.origin === here && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}

export const SignInQuery = z.object({
  next: z.string().overwrite(pathOnThisSite).default("/"),
  problem: z.enum(Object.keys(SSO_PROBLEMS) as SsoProblem[]).optional(),
});
