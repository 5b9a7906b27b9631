import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export interface Server {
  /** Resolves when the whole answer has arrived, and throws unless it is a 200. */
  send(method: string, path: string, body?: object | string): Promise<string>;
  pid: number;
  peakMib(): number;
}

/** Peak resident memory. Linux only. */
export function peakMibOf(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** Runs `use` against the built server, signed in as a user. */
export async function withServer<Result>(dataDir: string, use: (server: Server) => Promise<Result>): Promise<Result> {
  const child = spawn(process.execPath, ["dist/sluice.js", "serve", "--port", "0"], {
    env: { ...process.env, SLUICE_DATA_DIR: dataDir, SLUICE_DATABASE_URL: "", SLUICE_PUBLIC_URL: "" },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const agent = new Agent({ keepAlive: true });
  try {
    let link: URL | undefined;
    for await (const line of createInterface(child.stdout)) {
      link = line.includes("/setup?") ? new URL(line.trim()) : undefined;
      if (link) break;
    }
    if (!link) throw new Error("The server did not start");
    const { origin, searchParams } = link;
    let cookie = "";
    async function send(method: string, path: string, body?: object | string): Promise<string> {
      const sent = request(origin + path, { method, agent, headers: { cookie } }).end(
        typeof body === "object" ? JSON.stringify(body) : body,
      );
      const [response] = await once(sent, "response");
      cookie ||= response.headers["set-cookie"]?.[0].split(";")[0] ?? "";
      const answer = await text(response);
      if (response.statusCode !== 200) throw new Error(`${path} answered ${response.statusCode}`);
      return answer;
    }
    const admin = { name: "Bench", email: "bench@example.com", password: "a password for the benchmark" };
    await send("POST", "/api/v1/invitations/accept", { token: searchParams.get("token"), ...admin });
    const pid = child.pid as number;
    return await use({ send, pid, peakMib: () => peakMibOf(pid) });
  } finally {
    agent.destroy();
    if (child.kill()) await once(child, "exit");
  }
}
