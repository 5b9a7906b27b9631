// Where a kafka:// URL leads, and how it is protected on the way.
import { parseConnectionUrl, URL_FORMS } from "./connection";
import { SluiceError } from "./errors";
import { isLoopback } from "./hosts";
import { TLS_OPTIONS, type Tls, tlsOf } from "./warehouse-address";

const MECHANISMS = ["SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN"] as const;
const OPTIONS = [...TLS_OPTIONS, "mechanism"];

export interface KafkaAddress {
  brokers: { host: string; port: number }[];
  tls: Tls;
  options: Map<string, string>;
  sasl?: { mechanism: (typeof MECHANISMS)[number]; username: string; password: string };
}

function refuse(message: string): never {
  throw new SluiceError("invalid", message);
}

/** For the brokers in the URL, and again for those that they name. SCRAM never sends the password itself. */
export function refuseExposure({ tls, sasl }: KafkaAddress, brokers: KafkaAddress["brokers"]): void {
  const remote = brokers.find(({ host }) => !isLoopback(host));
  if (remote && tls === "off" && sasl?.mechanism === "PLAIN")
    refuse(`Without TLS, anyone on the way to ${remote.host} could read a PLAIN password. Use TLS or SCRAM.`);
}

/** Throws for a URL that could not work or would expose its secret. It connects to nothing. */
export function kafkaAddress(text: string): KafkaAddress {
  const { engine, user, password, hosts, path, options } = parseConnectionUrl(text);
  if (engine !== "kafka") refuse(`A topic needs a Kafka connection: ${URL_FORMS.kafka}.`);
  if (path.length > 0) refuse("A Kafka URL has no path. Name the topic in the contract.");
  const unknown = [...options.keys()].find((name) => !OPTIONS.includes(name));
  if (unknown !== undefined)
    refuse(`The URL has an unknown option "${unknown.slice(0, 24)}". It takes ${OPTIONS.join(", ")}.`);
  if (options.has("sslcert") !== options.has("sslkey")) refuse("A client certificate needs both sslcert and sslkey.");
  const stated = options.get("mechanism")?.toUpperCase();
  const mechanism =
    MECHANISMS.find((each) => each === (stated ?? each)) ??
    refuse("mechanism takes scram-sha-512, scram-sha-256 or plain.");
  if ((user || password || stated) && !(user && password))
    refuse(`To sign in, the URL needs a user and a password: ${URL_FORMS.kafka}.`);
  const brokers = hosts.map(({ host, port = 9092 }) => ({ host, port }));
  const farthest = hosts.find(({ host }) => !isLoopback(host)) ?? hosts[0];
  const sasl = user ? { mechanism, username: user, password } : undefined;
  const address = { brokers, tls: tlsOf(farthest.host, options), options, sasl };
  refuseExposure(address, brokers);
  return address;
}
