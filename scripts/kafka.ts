// A throwaway Kafka broker on loopback, in KRaft mode, from Maven Central.
import { execFile, execFileSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Base } from "@platformatic/kafka";
import { jarsOf } from "./maven";
import { freePort, QUICK_JVM, type Service, startDaemon } from "./service";

export interface Kafka extends Service {
  /** A URL for each listener: plain, TLS with a client certificate, and SASL over TLS. */
  env: Record<`SLUICE_TEST_KAFKA_${"URL" | "TLS_URL" | "SASL_URL"}`, string>;
}

export function installKafka(): Promise<string> {
  return jarsOf("org.apache.kafka:kafka_2.13:4.1.0");
}

/** One self-signed certificate serves as the broker's, the client's and the authority. */
function makeCertificate(folder: string): void {
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", `${request} -keyout key.pem -out cert.pem`.split(" "), { cwd: folder, stdio: "ignore" });
  const both = ["key.pem", "cert.pem"].map((name) => readFileSync(join(folder, name), "utf8"));
  writeFileSync(join(folder, "keystore.pem"), both.join(""));
}

function settingsOf(ports: Record<string, number>, password: string): string {
  const listeners = Object.entries(ports).map(([name, port]) => `${name}://127.0.0.1:${port}`);
  const login = "org.apache.kafka.common.security";
  return `
    process.roles=broker,controller
    node.id=1
    controller.quorum.voters=1@127.0.0.1:${ports.CONTROLLER}
    controller.listener.names=CONTROLLER
    listeners=${listeners}
    inter.broker.listener.name=PLAIN
    listener.security.protocol.map=PLAIN:PLAINTEXT,TLS:SSL,SASL:SASL_SSL,CONTROLLER:PLAINTEXT
    ssl.keystore.type=PEM
    ssl.keystore.location=keystore.pem
    ssl.truststore.type=PEM
    ssl.truststore.location=cert.pem
    listener.name.tls.ssl.client.auth=required
    sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
    listener.name.sasl.plain.sasl.jaas.config=${login}.plain.PlainLoginModule required user_sluice="${password}";
    listener.name.sasl.scram-sha-256.sasl.jaas.config=${login}.scram.ScramLoginModule required;
    listener.name.sasl.scram-sha-512.sasl.jaas.config=${login}.scram.ScramLoginModule required;
    log.dirs=data
    auto.create.topics.enable=false
    offsets.topic.replication.factor=1
    offsets.topic.num.partitions=1
    transaction.state.log.replication.factor=1
    transaction.state.log.min.isr=1
    transaction.state.log.num.partitions=1
    group.initial.rebalance.delay.ms=0
    log.cleaner.backoff.ms=500
    log.cleaner.dedupe.buffer.size=4194304
    message.max.bytes=8388608`;
}

async function answers(port: number): Promise<boolean> {
  const client = new Base({ clientId: "sluice-test", bootstrapBrokers: [`127.0.0.1:${port}`], retries: 0 });
  const cluster = await client.metadata({ topics: [] }).catch(() => undefined);
  await client.close();
  return Boolean(cluster?.brokers.size);
}

export async function startKafka(): Promise<Kafka> {
  const java = ["-Xmx384m", ...QUICK_JVM, "-cp", join(await installKafka(), "*")];
  const folder = mkdtempSync(join(tmpdir(), "sluice-kafka-"));
  const [PLAIN, TLS, SASL, CONTROLLER] = await Promise.all([freePort(), freePort(), freePort(), freePort()]);
  const password = randomUUID();
  makeCertificate(folder);
  writeFileSync(join(folder, "server.properties"), settingsOf({ PLAIN, TLS, SASL, CONTROLLER }, password));
  const users = [256, 512].map((bits) => `--add-scram=SCRAM-SHA-${bits}=[name=sluice,password=${password}]`);
  const format = ["format", "--config=server.properties", `--cluster-id=${randomBytes(16).toString("base64url")}`];
  await promisify(execFile)("java", [...java, "kafka.tools.StorageTool", ...format, ...users], { cwd: folder });
  const broker = startDaemon("java", [...java, "kafka.Kafka", "server.properties"], join(folder, "log"), {
    cwd: folder,
  });
  await broker.until(() => answers(PLAIN));
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(folder, name));
  const url = `kafka://127.0.0.1:${PLAIN}`;
  return {
    url,
    env: {
      SLUICE_TEST_KAFKA_URL: url,
      SLUICE_TEST_KAFKA_TLS_URL: `kafka://127.0.0.1:${TLS}?sslrootcert=${cert}&sslcert=${cert}&sslkey=${key}`,
      SLUICE_TEST_KAFKA_SASL_URL: `kafka://sluice:${password}@127.0.0.1:${SASL}?sslrootcert=${cert}`,
    },
    stop(): void {
      broker.stop();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
