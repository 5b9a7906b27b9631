import { expect } from "vitest";
import { call, ok } from "./api";

export const PASSWORD = "a long test password";

export const tokenIn = (link) => new URL(link).searchParams.get("token");

/** Options for `call` that send the session which this answer began. */
export function sessionFrom(response) {
  expect(response.status, response.text).toBe(200);
  return { token: "", headers: { cookie: response.headers.get("set-cookie").split(";")[0] } };
}

export const accept = (link, fields = {}) =>
  call(
    "POST",
    "invitations/accept",
    { token: tokenIn(link), name: "Test", password: PASSWORD, ...fields },
    { token: "" },
  );

export const signIn = (email, password = PASSWORD, headers = {}) =>
  call("POST", "session", { email, password }, { token: "", headers });

/** Creates a signed-in user. Pass the result to `call` as its options. */
export async function addUser(role, { email = `${role}@example.com`, teams = [] } = {}) {
  const { link } = await ok("POST", "invitations", { email, role, teams });
  const session = sessionFrom(await accept(link));
  const { id } = (await ok("GET", "users")).items.find((user) => user.email === email);
  return { ...session, id, email };
}

/** Creates a token, as `maker` or else the admin token. Pass the result to `call` as its options. */
export const addToken = (role, fields = {}, maker = undefined) =>
  ok("POST", "tokens", { name: role, role, ...fields }, maker);
