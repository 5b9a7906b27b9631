import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";

export interface Client {
  origin: string;
  /** Resolves when the whole answer has arrived, and throws unless it is a success. */
  send(method: string, path: string, body?: object | string): Promise<string>;
  close(): void;
}

/** Keeps its connections open, and the first cookie that it is given. */
export function connect(origin: string): Client {
  const agent = new Agent({ keepAlive: true });
  let cookie = "";
  async function send(method: string, path: string, body?: object | string): Promise<string> {
    const headers = { cookie, "content-type": "application/json" };
    const sent = request(origin + path, { method, agent, headers }).end(
      typeof body === "object" ? JSON.stringify(body) : body,
    );
    const [response] = await once(sent, "response");
    cookie ||= response.headers["set-cookie"]?.[0].split(";")[0] ?? "";
    const answer = await text(response);
    if (response.statusCode >= 300)
      throw new Error(`${method} ${path} answered ${response.statusCode}: ${answer.slice(0, 200)}`);
    return answer;
  }
  return { origin, send, close: () => agent.destroy() };
}
