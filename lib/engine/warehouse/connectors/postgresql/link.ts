// One signed-in socket to PostgreSQL, on which a statement can be cancelled or fail without ending the session.
import pg from "pg";
import { backstopSeconds, PARTING_MS } from "@/lib/engine/warehouse/connectors/driver";
import { tlsSettings } from "@/lib/engine/warehouse/connectors/network";
import { quoteZone } from "@/lib/engine/warehouse/dialects/postgresql";
import { WarehouseError, type WarehouseOptions } from "@/lib/engine/warehouse/warehouse";
import type { WarehouseAddress } from "@/lib/model/warehouse-address";
import { postgresqlError } from "./errors";
import { requestCancel } from "./protocol";

export interface Link {
  client: pg.Client;
  /** Runs `send`, and cancels it in the server when the signal fires. */
  run<Result>(signal: AbortSignal, send: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** Ends a query whose client was killed. PostgreSQL has the setting from version 14, and refuses it on Windows. */
function watchClient(isLocal: boolean): string {
  return `SELECT set_config('client_connection_check_interval', '1s', ${isLocal})
    WHERE current_setting('server_version_num')::int >= 140000 AND version() ~* 'linux|darwin|bsd'`;
}

function opening(options: WarehouseOptions): string {
  const { timezone, writable, momentary } = options;
  const settings = [
    `TIME ZONE ${quoteZone(timezone)}`,
    "DateStyle = 'ISO, MDY'",
    "IntervalStyle = iso_8601",
    "extra_float_digits = 3",
    "bytea_output = hex",
    "standard_conforming_strings = on",
    `statement_timeout = '${backstopSeconds(options)}s'`,
    ...(momentary ? ["lock_timeout = '2s'", "jit = off"] : []),
  ];
  if (writable) return [...settings.map((setting) => `SET ${setting}`), watchClient(false)].join("; ");
  // Local settings end with the transaction, so a pooler's next client does not inherit them.
  const local = settings.map((setting) => `SET LOCAL ${setting}`).join("; ");
  return `BEGIN ISOLATION LEVEL ${momentary ? "READ COMMITTED" : "REPEATABLE READ"} READ ONLY; ${local}; ${watchClient(true)}; SAVEPOINT statement`;
}

export async function openLink(
  address: WarehouseAddress,
  options: WarehouseOptions,
  signal: AbortSignal,
): Promise<Link> {
  const { host, port, user, password, path } = address;
  const ssl = address.tls !== "off" && (await tlsSettings(address));
  const client = new pg.Client({
    host,
    port,
    user,
    ssl,
    database: path[0] ?? user,
    // Given an empty text, pg would send this machine's PGPASSWORD to whichever host the URL names.
    password: () =>
      password || Promise.reject(new WarehouseError("down", "it wants a password, and the URL has none.")),
    options: address.options.get("options") ?? " ",
    application_name: address.options.get("application_name") ?? "sluice",
    enableChannelBinding: address.options.get("channel_binding") !== "disable",
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
    types: { getTypeParser: () => String },
  });
  let lost: unknown;
  client.on("error", (error) => {
    lost ??= error;
  });
  const hangUp = (): void => void client.connection.stream.destroy();

  signal.throwIfAborted();
  signal.addEventListener("abort", hangUp);
  try {
    await client.connect();
    await client.query(opening(options));
  } catch (error) {
    hangUp();
    throw new WarehouseError("down", postgresqlError(error, true).message);
  }

  return {
    client,
    async run(signal, send) {
      signal.throwIfAborted();
      if (lost) throw postgresqlError(lost, false);
      let cancelling: Promise<void> | undefined;
      let patience: NodeJS.Timeout | undefined;
      let ending = "ROLLBACK TO statement";
      const cancel = (): void => {
        cancelling = requestCancel(client, ssl);
        patience = setTimeout(hangUp, PARTING_MS);
      };
      signal.addEventListener("abort", cancel);
      try {
        const result = await send();
        // Released, it keeps its locks: a TRUNCATE would empty the table even for this snapshot.
        if (!options.momentary) ending = "RELEASE statement; SAVEPOINT statement";
        return result;
      } finally {
        // A request that is still on its way would cancel the next statement.
        await cancelling;
        // Without its savepoint the session is no longer known to be read-only.
        if (!options.writable) await client.query(ending).catch(hangUp);
        signal.removeEventListener("abort", cancel);
        await cancelling;
        clearTimeout(patience);
      }
    },
    async close() {
      const patience = setTimeout(hangUp, PARTING_MS);
      await client.end();
      clearTimeout(patience);
    },
  };
}
