// The built server, killed while a receiver holds its answer back. Each case waits out a real lease.
// @module-tag long
import { join } from "node:path";
import { test, vi } from "vitest";
import { makeCertificate } from "../support/certificate";
import { addChannel, startMailbox, startReceiver } from "../support/receivers";
import { removeFolder, startServer, temporaryFolder } from "../support/server";
import { newStoreOnPostgres } from "../support/workers";

const eventually = (check) => vi.waitFor(check, { timeout: 180_000, interval: 250 });

test.concurrent.for([
  ["the same server on its embedded store", false],
  ["a replica on PostgreSQL", true],
])(
  "an alert whose sender is killed mid-send is sent again, under the same id, by %s",
  async ([, replicated], context) => {
    const { expect, onTestFinished } = context;
    const dataDir = temporaryFolder();
    const certificate = makeCertificate(dataDir);
    const env = { NODE_EXTRA_CA_CERTS: join(dataDir, "cert.pem"), ...(replicated && (await newStoreOnPostgres())) };
    const [mailbox, receiver] = [await startMailbox(certificate), await startReceiver(certificate)];
    const servers = [await startServer({ dataDir, env })];
    onTestFinished(async () => {
      await Promise.all([...servers, mailbox, receiver].map((each) => each.stop()));
      removeFolder(dataDir);
    });

    const { api } = servers[0];
    await addChannel(api.ok, "sales", "webhook", receiver);
    await addChannel(api.ok, "sales", "email", mailbox);
    mailbox.password = "hunter2";
    await api.ok("POST", "alerts/mail-server", {
      ...mailbox.settings,
      security: "starttls",
      user: "sluice",
      password: "hunter2",
    });
    receiver.answer = mailbox.beforeAnswer = () => new Promise(() => undefined);
    const checks = [{ name: "unique_id", status: "fail", passed: 90, failed: 10 }];
    await api.sendRuns({ dataset: "sales.orders", id: "1", at: new Date().toISOString(), checks });
    await eventually(() => expect([receiver.requests.length, mailbox.mails.length]).toEqual([1, 1]));
    expect((await api.get("alerts")).items).toMatchObject([{ state: "waiting" }]);
    await servers[0].stop("SIGKILL");

    receiver.answer = mailbox.beforeAnswer = undefined;
    servers.push(...(await Promise.all((replicated ? [1, 2] : [1]).map(() => startServer({ dataDir, env })))));
    await eventually(async () => expect((await servers[1].api.get("alerts")).items).toMatchObject([{ state: "sent" }]));
    const ids = [
      receiver.requests.map(({ headers }) => headers["webhook-id"]),
      mailbox.mails.map(({ messageId }) => messageId),
    ];
    for (const sent of ids) expect(sent).toEqual([sent[0], sent[0]]);
    expect(mailbox.mails.map(({ secure }) => secure)).toEqual([true, true]);
    expect(receiver.requests[1].body.data.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/incidents\/\d+$/);
  },
);
