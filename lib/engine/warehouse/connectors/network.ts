// TLS settings, and the words for a network's failures.
import { readFile } from "node:fs/promises";
import type { ConnectionOptions } from "node:tls";
import { WarehouseError } from "@/lib/engine/warehouse/warehouse";
import type { WarehouseAddress } from "@/lib/model/warehouse-address";

export async function tlsSettings({
  tls,
  options,
}: Pick<WarehouseAddress, "tls" | "options">): Promise<ConnectionOptions> {
  const [ca, cert, key] = await Promise.all(
    ["sslrootcert", "sslcert", "sslkey"].map((option) => {
      const path = options.get(option);
      // `system` is libpq's word for the usual authorities.
      if (!path || path === "system") return undefined;
      return readFile(path).catch((error: NodeJS.ErrnoException) => {
        throw new WarehouseError("down", `the file in ${option}, ${path}, cannot be read (${error.code}).`);
      });
    }),
  );
  return { ca, cert, key, rejectUnauthorized: tls !== "unverified" };
}

const NO_TLS =
  "the server does not speak TLS on this port. On a network that you trust, add sslmode=disable to the URL.";

const CAUSES: [RegExp, string][] = [
  [/ECONNREFUSED/, "nothing is listening there."],
  [/ENOTFOUND|EAI_AGAIN/, "the host's name was not found."],
  [/ETIMEDOUT|E(HOST|NET)UNREACH/, "the host cannot be reached."],
  [/ALTNAME_INVALID/, "its certificate is for another host name."],
  [/CERT_HAS_EXPIRED/, "its certificate has expired."],
  [
    /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/,
    "its certificate is not from a trusted authority. Add sslrootcert=FILE to the URL, with the authority's certificate.",
  ],
  [/does not support SSL|wrong version number|packet length too long/, NO_TLS],
  [/ECONNRESET|EPIPE|Connection terminated|not queryable/, "the connection was lost."],
];

export function networkError(error: unknown): WarehouseError {
  const { code = "", message = "" } = error as NodeJS.ErrnoException;
  const known = CAUSES.find(([pattern]) => pattern.test(`${code} ${message}`));
  return new WarehouseError("down", known?.[1] ?? (message || code));
}
