import { SluiceError } from "@/lib/model/errors";
import { isLoopback } from "@/lib/model/hosts";
import type { SsoPolicy } from "@/lib/model/sso";
import { ROLES } from "@/lib/model/vocabulary";
import { listSetting } from "./settings";

export interface SsoSettings extends SsoPolicy {
  issuer: string;
  clientId: string;
  clientSecret: string;
  label: string;
  scopes?: string;
  groupsClaim: string;
}

function refuse(message: string): never {
  throw new SluiceError("invalid", message);
}

function text(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

function required(name: string): string {
  return text(name) ?? refuse(`Single sign-on needs ${name} too.`);
}

function pairs(name: string, meaning: string): [string, string][] {
  return listSetting(name).map((pair) => {
    const [, group, value] = /^(.*\S)\s*=\s*([^=]+)$/.exec(pair) ?? [];
    return group && value ? [group, value] : refuse(`${name} takes group=${meaning} pairs, and "${pair}" is not one.`);
  });
}

function readIssuer(): string {
  const url = URL.parse(required("SLUICE_OIDC_ISSUER"));
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url.hostname))))
    refuse("SLUICE_OIDC_ISSUER must be an https address, such as https://login.example.com.");
  // Given the document's own address, the client would not check whose document it is.
  if (url.pathname.includes("/.well-known/")) refuse("SLUICE_OIDC_ISSUER must end before /.well-known/.");
  return url.href;
}

function readDomain(typed: string): string {
  const domain = typed.replace(/^@/, "").toLowerCase();
  if (/^[\p{L}\d.-]+$/u.test(domain)) return domain;
  return refuse(`SLUICE_OIDC_ALLOWED_DOMAINS takes domains such as example.com with commas between, not "${typed}".`);
}

/** Undefined when single sign-on is not set up. */
export function readSsoSettings(): SsoSettings | undefined {
  if (!["ISSUER", "CLIENT_ID", "CLIENT_SECRET"].some((name) => text(`SLUICE_OIDC_${name}`))) return undefined;
  return {
    issuer: readIssuer(),
    clientId: required("SLUICE_OIDC_CLIENT_ID"),
    clientSecret: required("SLUICE_OIDC_CLIENT_SECRET"),
    label: text("SLUICE_OIDC_LABEL") ?? "Use single sign-on",
    scopes: text("SLUICE_OIDC_SCOPES"),
    groupsClaim: text("SLUICE_OIDC_GROUPS_CLAIM") ?? "groups",
    domains: listSetting("SLUICE_OIDC_ALLOWED_DOMAINS").map(readDomain),
    groups: listSetting("SLUICE_OIDC_ALLOWED_GROUPS"),
    roles: pairs("SLUICE_OIDC_ROLES", "role").map(([group, named]) => ({
      group,
      role:
        ROLES.find((role) => role === named.toLowerCase()) ??
        refuse(`SLUICE_OIDC_ROLES names the role "${named}". The roles are ${ROLES.join(", ")}.`),
    })),
    teams: pairs("SLUICE_OIDC_TEAMS", "team").map(([group, team]) => ({ group, team })),
  };
}

export function passwordsAreOn(): boolean {
  const setting = text("SLUICE_PASSWORDS")?.toLowerCase() ?? "on";
  if (setting !== "on" && setting !== "off") refuse(`SLUICE_PASSWORDS must be on or off, not "${setting}".`);
  return setting === "on";
}
