// A real SMTP server and a real HTTP server on loopback, for alerts to go to. Whoever starts one stops it.
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { text } from "node:stream/consumers";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

export const ROUTING_KEY = "0123456789abcdef0123456789abcdef";

/**
 * `mails` are parsed by mailparser, with `recipients` from the envelope. Set `refuse(address)` to give an SMTP code,
 * or `beforeAnswer` to hold back the answer to a mail that has arrived. `options` go to smtp-server.
 */
export async function startMailbox(options = {}) {
  const mailbox = { mails: [], logins: [], password: undefined, refuse: undefined, beforeAnswer: undefined };
  const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode });
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 20,
    logger: false,
    onAuth({ username, password }, _session, done) {
      mailbox.logins.push({ username, password });
      done(password === mailbox.password ? null : refusal(535, `${password} is wrong`), { user: username });
    },
    onRcptTo({ address }, _session, done) {
      const code = mailbox.refuse?.(address);
      done(code ? refusal(code, "No such mailbox") : undefined);
    },
    async onData(stream, { envelope, secure }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      mailbox.mails.push({ ...(await simpleParser(stream)), recipients, secure });
      await mailbox.beforeAnswer?.();
      done();
    },
    ...options,
  });
  // A sender that is killed, or distrusts the certificate, resets its connection.
  server.on("error", () => undefined);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.server.address();
  return Object.assign(mailbox, {
    /** The body for `POST alerts/mail-server`. */
    settings: { host: "127.0.0.1", port, security: "none", from: "sluice@example.com" },
    stop: () => new Promise((resolve) => server.close(resolve)),
  });
}

/** `requests` are `{ path, headers, text, body }`. Set `answer(request)` to give `{ status, headers, text }`, or hang. */
export async function startReceiver(tls = undefined) {
  const receiver = { requests: [], answer: undefined };
  async function receive(incoming, response) {
    const sent = await text(incoming);
    const request = { path: incoming.url, headers: incoming.headers, text: sent, body: JSON.parse(sent || "null") };
    receiver.requests.push(request);
    const answer = (await receiver.answer?.(request)) ?? {};
    response.writeHead(answer.status ?? 200, answer.headers).end(answer.text ?? "ok");
  }
  const server = tls ? createSecureServer(tls, receive) : createServer(receive);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(receiver, {
    url: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  });
}

/** Adds a channel that leads to a mailbox or a receiver. `ok` is that of ./api, or of a running server's `api`. */
export async function addChannel(ok, team, type, target, fields = {}) {
  if (type === "email") await ok("POST", "alerts/mail-server", target.settings);
  const url = `${target.url}/${encodeURIComponent(team)}/${type}`;
  const destinations = {
    email: { to: [`${team}@example.com`] },
    pagerduty: { routingKey: ROUTING_KEY, endpoint: url },
  };
  return ok("POST", "channels", { team, type, ...(destinations[type] ?? { url }), ...fields });
}
