// The URL that an admin means by what they typed, for saving or for a test.
import { type ConnectionUrl, parseConnectionUrl } from "@/lib/model/connection";
import { formatUrl, isSameRecipient } from "@/lib/model/connection-url";
import { SluiceError } from "@/lib/model/errors";
import { kafkaAddress } from "@/lib/model/kafka-address";
import type { ConnectionChange, ConnectionDraft } from "@/lib/model/views/connections";
import { warehouseAddress } from "@/lib/model/warehouse-address";
import { readEnvironmentConnection } from "@/lib/platform/connections";
import type { Connection as Stored } from "@/lib/platform/generated/sqlite/client";
import { urlOf } from "./find";

/** Throws for a URL that could not work. That includes a secret among its options, which are shown. */
function checked(url: ConnectionUrl): ConnectionUrl {
  if ([...url.options.keys()].some((name) => /pass|pwd|secret|token/i.test(name)))
    throw new SluiceError("invalid", "The URL's options are shown, so its secret goes before the @: USER:SECRET@HOST.");
  (url.engine === "kafka" ? kafkaAddress : warehouseAddress)(formatUrl(url));
  return url;
}

function typed({ url, secret }: ConnectionDraft): ConnectionUrl {
  const parsed = parseConnectionUrl(url);
  return { ...parsed, password: secret ?? parsed.password };
}

export function draftOf(input: ConnectionDraft): ConnectionUrl {
  return checked(typed(input));
}

export function refuseVariable(name: string): void {
  const own = readEnvironmentConnection(name);
  if (!own) return;
  throw new SluiceError(
    "conflict",
    `${name} comes from ${own.variable} on the server. Change that and restart, or choose another name.`,
  );
}

export function bringsSecret({ url, secret }: ConnectionChange): boolean {
  return secret !== undefined || (url !== undefined && parseConnectionUrl(url).password !== "");
}

/** Without a new secret the stored one stays, unless that would send it to someone else. */
export function changedDraftOf(stored: Stored, change: ConnectionChange): ConnectionUrl {
  const before = parseConnectionUrl(stored.address);
  const draft = typed({ url: change.url ?? stored.address, secret: change.secret });
  if (draft.engine !== before.engine)
    throw new SluiceError("invalid", "A connection keeps its engine. Add another for a different one.");
  if (bringsSecret(change) || !stored.hasSecret) return checked(draft);
  if (isSameRecipient(draft, before))
    return checked({ ...draft, password: parseConnectionUrl(urlOf(stored)).password });
  throw new SluiceError(
    "invalid",
    "Enter the secret again. The stored one is never sent to another host or port, for another user, or with other security options.",
  );
}
