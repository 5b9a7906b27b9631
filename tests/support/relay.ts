import { once } from "node:events";
import net from "node:net";
import tls from "node:tls";
import { onTestFinished } from "vitest";

/** Stands before a connection's server for one test, and can fail as a network does. With a certificate it speaks TLS. */
export async function startRelay({ name, url }, certificate?) {
  const target = new URL(url);
  const sockets = new Set<net.Socket>();
  function relay(near) {
    const far = net.connect(Number(target.port), target.hostname);
    for (const socket of [near, far]) sockets.add(socket.on("error", () => undefined));
    near.pipe(far).pipe(near);
  }
  const server = certificate ? tls.createServer(certificate, relay) : net.createServer(relay);
  await once(server.listen(0, "127.0.0.1"), "listening");
  function cut() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(cut);
  return {
    connection: { name, url: url.replace(target.host, `127.0.0.1:${server.address().port}`) },
    cut,
    /** Open connections stay open, and carry nothing more. */
    freeze() {
      for (const socket of sockets) socket.unpipe();
    },
  };
}
