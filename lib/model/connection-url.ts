// Puts a connection's URL together again, with its secret or without.
import { type ConnectionUrl, formatHost } from "./connection";

/** These choose what is read, and have no say in where the secret goes or how it is protected. */
const HARMLESS_OPTION = /^(catalog|schema|http_path|application_name|connect_timeout|session\..*)$/;

export function formatOptions(options: Iterable<[string, string]>): string {
  return String(new URLSearchParams([...options])).replaceAll("%2F", "/");
}

export function formatUrl({ engine, user, password, hosts, path, options }: ConnectionUrl): string {
  const signIn = encodeURIComponent(user) + (password && `:${encodeURIComponent(password)}`);
  const steps = path.map((step) => `/${encodeURIComponent(step)}`).join("");
  const query = formatOptions(options);
  return `${engine}://${signIn && `${signIn}@`}${hosts.map(formatHost).join(",")}${steps}${query && `?${query}`}`;
}

/** The URL as it may be shown. */
export function addressOf(url: ConnectionUrl): string {
  return formatUrl({ ...url, password: "" });
}

function recipientOf(url: ConnectionUrl): string {
  const options = [...url.options].filter(([name]) => !HARMLESS_OPTION.test(name));
  return addressOf({ ...url, path: [], options: new Map(options.toSorted(([a], [b]) => a.localeCompare(b))) });
}

/** Whether a secret meant for one may be sent to the other: the same hosts and user, reached in the same way. */
export function isSameRecipient(a: ConnectionUrl, b: ConnectionUrl): boolean {
  return recipientOf(a) === recipientOf(b);
}
