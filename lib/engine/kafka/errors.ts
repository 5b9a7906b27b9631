// The client's errors are trees of wrappers. The cause is at a leaf.
import { networkError } from "@/lib/engine/warehouse/connectors/network";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import type { KafkaAddress } from "@/lib/model/kafka-address";

type Failure = Error & { code?: string; apiId?: string; errors?: unknown[] };

function failuresIn(error: unknown): Failure[] {
  if (!(error instanceof Error)) return [];
  const { errors = [], cause } = error as Failure;
  return [error, ...[...errors, cause].flatMap(failuresIn)];
}

function hangUpHint({ tls, sasl, options }: KafkaAddress): string {
  if (tls === "off") return "If it takes TLS or a sign-in, add sslmode=verify-full or USER:PASSWORD@ to the URL.";
  if (sasl || options.has("sslcert")) return "Check that the port is the right listener's.";
  return "If it takes a sign-in or a client certificate, add USER:PASSWORD@, or sslcert and sslkey, to the URL.";
}

function causeOf(failures: Failure[], address: KafkaAddress): string {
  const said = failures.map(({ apiId, code, message }) => `${apiId} ${code} ${message}`).join("\n");
  const topic = /Unknown topic (\S+)\./.exec(said)?.[1];
  if (topic) return `there is no topic named ${topic}.`;
  const causes: [RegExp, string][] = [
    [/AUTHORIZATION_FAILED/, "it may not read the topic. Grant Describe and Read on it."],
    [/UNSUPPORTED_SASL_MECHANISM/, `the broker does not take ${address.sasl?.mechanism}. Set mechanism in the URL.`],
    [/ILLEGAL_SASL_STATE/, "the broker takes no sign-in on this port. Remove the user and password from the URL."],
    [/SASL_AUTHENTICATION_FAILED/, `the broker refused the user or the password, with ${address.sasl?.mechanism}.`],
    [
      /alert (certificate required|bad certificate|certificate unknown|unknown ca)/i,
      "the broker wants a client certificate that it trusts. Set sslcert and sslkey in the URL.",
    ],
    [
      /TLS handshake failed/,
      "the broker does not speak TLS on this port. On a network that you trust, add sslmode=disable to the URL.",
    ],
    [/Connection closed|ECONNRESET/, `the broker closed the connection. ${hangUpHint(address)}`],
    [/timed out/, "the broker did not answer in time."],
  ];
  return causes.find(([pattern]) => pattern.test(said))?.[1] ?? networkError(failures.at(-1) ?? {}).message;
}

/** It names the connection and the broker at fault, which need not be one of the URL's, and never the secret. */
export function explainKafkaError(error: unknown, name: string, address: KafkaAddress): SluiceError {
  const failures = failuresIn(error);
  const broker = failures
    .map(({ message }) => /^Connection to (\S+) (failed|timed out)/.exec(message)?.[1])
    .find(Boolean);
  const cause = isSluiceError(error) ? error.message : causeOf(failures, address);
  return new SluiceError("unavailable", `Kafka connection "${name}"${broker ? ` (${broker})` : ""}: ${cause}`);
}
