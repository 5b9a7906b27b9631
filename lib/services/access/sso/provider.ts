// The conversation with the OpenID provider: authorization code with PKCE, state and nonce.
import type { Configuration } from "openid-client";
import { HOUR } from "@/lib/model/time";
import { Email } from "@/lib/model/views/access";
import type { SsoSettings } from "@/lib/platform/sign-in-settings";
import { remember } from "@/lib/services/revision";

const PATIENCE_SECONDS = 10;

/** What ties the provider's answer to the browser that asked. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

export interface Person {
  issuer: string;
  subject: string;
  /** Only if the provider has verified it. */
  email?: string;
  name?: string;
  groups: string[];
}

function usesGroups({ groups, roles, teams }: SsoSettings): boolean {
  return groups.length + roles.length + teams.length > 0;
}

/** At the first sign-in and not at start, so that Sluice starts while the provider is down. */
function discover({ issuer, clientId, clientSecret }: SsoSettings): Promise<Configuration> {
  return remember(`provider ${issuer}`, Math.floor(Date.now() / HOUR), async () => {
    const client = await import("openid-client");
    return client.discovery(
      new URL(issuer),
      clientId,
      undefined,
      (server, ...request) => {
        // Providers disagree on how a Basic header is escaped, so the body is safer where it is offered.
        const inBody = server.token_endpoint_auth_methods_supported?.includes("client_secret_post");
        return (inBody ? client.ClientSecretPost : client.ClientSecretBasic)(clientSecret)(server, ...request);
      },
      { timeout: PATIENCE_SECONDS, execute: issuer.startsWith("http:") ? [client.allowInsecureRequests] : [] },
    );
  });
}

/** `afresh` makes the provider ask who is there, though it may remember. */
export async function addressAtProvider(
  settings: SsoSettings,
  callback: string,
  { state, nonce, verifier }: Checks,
  afresh: boolean,
): Promise<URL> {
  const [client, provider] = await Promise.all([import("openid-client"), discover(settings)]);
  // Some providers send groups only for this scope, and others refuse a scope that they do not know.
  const withGroups = usesGroups(settings) && provider.serverMetadata().scopes_supported?.includes("groups");
  return client.buildAuthorizationUrl(provider, {
    redirect_uri: callback,
    scope: settings.scopes ?? `openid email profile${withGroups ? " groups" : ""}`,
    state,
    nonce,
    code_challenge: await client.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    ...(afresh && { prompt: "login" }),
  });
}

/** Cognito writes the flag as text, and Entra ID has a claim of its own for it. */
function verifiedEmail({ email, email_verified, xms_edov }: Record<string, unknown>): string | undefined {
  return String(email_verified ?? xms_edov) === "true" ? Email.safeParse(email).data : undefined;
}

/** Trades the code in `answer`, the address that the provider sent the browser to, for who signed in. */
export async function identify(settings: SsoSettings, answer: URL, checks: Checks): Promise<Person> {
  const [client, provider] = await Promise.all([import("openid-client"), discover(settings)]);
  const tokens = await client.authorizationCodeGrant(provider, answer, {
    expectedState: checks.state,
    expectedNonce: checks.nonce,
    pkceCodeVerifier: checks.verifier,
  });
  const claims = tokens.claims();
  if (!claims) throw new Error("The provider sent no ID token.");
  const isWhole = verifiedEmail(claims) && (!usesGroups(settings) || settings.groupsClaim in claims);
  const more: Record<string, unknown> =
    isWhole || !provider.serverMetadata().userinfo_endpoint
      ? {}
      : await client.fetchUserInfo(provider, tokens.access_token, claims.sub);
  const { name, [settings.groupsClaim]: groups } = { ...more, ...claims } as Record<string, unknown>;
  return {
    issuer: claims.iss,
    subject: claims.sub,
    // Each source by itself, so that one's flag never vouches for the other's address.
    email: verifiedEmail(claims) ?? verifiedEmail(more),
    name: typeof name === "string" ? name : undefined,
    groups: [groups].flat().filter((group) => typeof group === "string"),
  };
}
