import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A self-signed certificate for 127.0.0.1, as `{ key, cert }`. Its file is `cert.pem` in the folder. */
export function makeCertificate(folder) {
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", `${request} -keyout key.pem -out cert.pem`.split(" "), { cwd: folder, stdio: "ignore" });
  return { key: readFileSync(join(folder, "key.pem")), cert: readFileSync(join(folder, "cert.pem")) };
}
