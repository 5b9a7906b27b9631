const CAUSES: [RegExp, string][] = [
  [/ECONNREFUSED/, "refused the connection"],
  [/ENOTFOUND|EAI_AGAIN|EDNS/, "has a host name that DNS does not find"],
  [
    /CERT|certificate/i,
    "has a certificate that is not trusted. Name a private authority's file in NODE_EXTRA_CA_CERTS",
  ],
  [/wrong.version.number|packet.length.too.long/i, "does not speak TLS on that port"],
  [/TIMEOUT|TIMEDOUT|timed out|ABORT/i, "did not answer in time"],
  [/ECONNRESET|UND_ERR_SOCKET|EPIPE|ECONNECTION/, "closed the connection"],
  [/bad port/, "is on a port that is reserved for another protocol"],
];

/** In words of our own, since an error's text can quote the URL. */
export function describeNetworkError(who: string, error: unknown): string {
  const { code, name, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  const cause = [`${code} ${name}`, message].flatMap((text) => CAUSES.filter(([pattern]) => pattern.test(text)))[0];
  return `${who} ${cause?.[1] ?? `could not be reached (${code ?? name})`}.`;
}
