// Two exchanges of PostgreSQL's protocol that pg has the messages for, but no call.
import { once } from "node:events";
import pg from "pg";
import { PARTING_MS } from "@/lib/engine/warehouse/connectors/driver";

/** Compiles a statement without running it. The server refuses a text of more than one. */
export function describeFields(client: pg.Client, text: string): Promise<pg.FieldDef[]> {
  return new Promise((resolve, reject) => {
    let found: pg.FieldDef[] = [];
    const exchange = {
      submit(connection: pg.Connection): void {
        connection.parse({ name: "", text, types: [] }, true);
        connection.describe({ type: "S", name: "" }, true);
        connection.sync();
      },
      handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
        found = fields;
      },
      handleReadyForQuery: (): void => resolve(found),
      handleError: reject,
    };
    client.query(exchange);
  });
}

/** What pg has and its types omit. */
interface Backend {
  processID: number;
  secretKey: number;
}

interface Canceller extends pg.Connection {
  connect(port: number, host: string): void;
  requestSsl(): void;
  cancel(processID: number, secretKey: number): void;
}

/** Needs no sign-in and no free connection slot. The server hangs up once it has told the backend. */
export async function requestCancel(client: pg.Client, ssl: pg.ClientConfig["ssl"]): Promise<void> {
  const { processID, secretKey } = client as pg.Client & Backend;
  const side = new pg.Connection({ ssl }) as Canceller;
  side.on("error", () => undefined);
  if (ssl) side.once("connect", () => side.requestSsl());
  side.once(ssl ? "sslconnect" : "connect", () => side.cancel(processID, secretKey));
  side.connect(client.port, client.host);
  await once(side, "end", { signal: AbortSignal.timeout(PARTING_MS) }).catch(() => undefined);
  side.stream.destroy();
}
