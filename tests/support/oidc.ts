// A real OpenID provider on loopback, with a one-field sign-in form, and just enough of a browser to walk through it.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const CLIENT = { client_id: "sluice", client_secret: "a secret: with+odd&signs" };
const SCOPES = { openid: ["sub"], email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] };
const KEY = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
const FORM = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
  <form method="post"><label>Account <input name="account"></label><button>Continue</button></form>`;

/** `accounts` maps a subject to its claims. Nothing answers at `issuer` until `serve` is given Sluice's address. */
export async function startProvider() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const accounts = {};
  let answer;
  server.on("request", (request, response) => (answer ? answer(request, response) : request.socket.destroy()));

  async function interact(provider, request, response) {
    if (request.method === "GET") return response.setHeader("content-type", "text/html").end(FORM);
    const accountId = new URLSearchParams(await text(request)).get("account");
    if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  return {
    issuer,
    accounts,
    env: {
      SLUICE_OIDC_ISSUER: issuer,
      SLUICE_OIDC_CLIENT_ID: CLIENT.client_id,
      SLUICE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    },
    serve(origin, options = {}) {
      // It warns, each time, that it keeps its state in memory.
      const { warn } = console;
      console.warn = () => {};
      const provider = new Provider(issuer, {
        clients: [{ ...CLIENT, redirect_uris: [`${origin}/api/v1/sso/callback`] }],
        claims: SCOPES,
        jwks: { keys: [KEY] },
        cookies: { keys: ["for the tests"] },
        pkce: { required: () => true },
        features: { devInteractions: { enabled: false } },
        ttl: Object.fromEntries(["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((of) => [of, 600])),
        findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
        ...options,
      });
      console.warn = warn;
      const protocol = provider.callback();
      answer = (request, response) =>
        request.url.startsWith("/interaction/") ? interact(provider, request, response) : protocol(request, response);
    },
    goDown: () => (answer = undefined),
    stop: () => server.close().closeAllConnections(),
  };
}

export const cookiesFrom = (headers) =>
  headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0])
    .filter((cookie) => !cookie.endsWith("="));

/** Signs in at the provider, or cancels when `account` is empty. Gives the address that it sends the browser back to. */
export async function visitProvider(address, account) {
  const cookies = [];
  let url = new URL(address);
  for (const { origin } = url; url.origin === origin; ) {
    const form = url.pathname.startsWith("/interaction/") && { method: "POST", body: new URLSearchParams({ account }) };
    const response = await fetch(url, { redirect: "manual", headers: { cookie: cookies.join("; ") }, ...form });
    if (response.status !== 303) throw new Error(`The provider answered ${response.status}: ${await response.text()}`);
    cookies.unshift(...cookiesFrom(response.headers));
    url = new URL(response.headers.get("location"), url);
  }
  return url;
}
