import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";

/** One of OWASP's equivalent settings: the one that needs 16 MiB, so a burst of sign-ins stays small. */
const COST = { N: 2 ** 14, r: 8, p: 5 };

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose an accented letter.
    scrypt(password.normalize("NFKC"), salt, 32, cost, (error, key) => (error ? reject(error) : resolve(key)));
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  const key = await derive(password, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt, key.toString("base64url")].join("$");
}

/** With no stored hash it does the same work, so that the time taken does not tell who has an account. */
export async function verifyPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  if (!stored) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = "", key = ""] = stored.split("$");
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, "base64url"));
}
