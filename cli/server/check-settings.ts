import { SluiceError } from "@/lib/model/errors";
import { isLoopback } from "@/lib/model/hosts";
import { listSetting, type Settings } from "@/lib/platform/settings";
import { passwordsAreOn, readSsoSettings } from "@/lib/platform/sign-in-settings";
import { countProxies } from "./client-address";

const EXPOSED_TOKEN_LENGTH = 24;
const SECRET_KEY_LENGTH = 32;

export function parsePort(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= 65_535) return Number(text);
  throw new SluiceError("invalid", `The port must be a number from 0 to 65535, not "${text}".`);
}

/** Refuses to start on a setting that could not work, or that would leave the server open to guessing. */
export function checkSettings({ adminToken, publicUrl, secretKey, requestsPerMinute }: Settings, host: string): void {
  // Node takes an empty host to mean every address.
  if (!host.trim()) throw new SluiceError("invalid", "--host is empty. Give an address, such as 127.0.0.1.");
  if (publicUrl && !/^https?:\/\/[^/@]+\/$/.test(URL.parse(publicUrl)?.href ?? "")) {
    throw new SluiceError("invalid", "SLUICE_PUBLIC_URL must look like https://sluice.example.com, with no path.");
  }
  countProxies(publicUrl);
  const notAName = listSetting("SLUICE_ALLOWED_HOSTS").find((name) => !/^[\p{L}\d._-]+(:\d+)?$/u.test(name));
  if (notAName) {
    throw new SluiceError(
      "invalid",
      `SLUICE_ALLOWED_HOSTS takes names such as sluice.example.com with commas between, not "${notAName}".`,
    );
  }
  const sso = readSsoSettings();
  if (!passwordsAreOn() && !sso) {
    throw new SluiceError("invalid", "SLUICE_PASSWORDS=off leaves no way to sign in. Set SLUICE_OIDC_ISSUER too.");
  }
  if (secretKey && secretKey.length < SECRET_KEY_LENGTH) {
    throw new SluiceError(
      "invalid",
      `SLUICE_SECRET_KEY needs at least ${SECRET_KEY_LENGTH} characters. Make one with: openssl rand -base64 32`,
    );
  }
  if (requestsPerMinute !== undefined && !(Number.isSafeInteger(requestsPerMinute) && requestsPerMinute > 0)) {
    throw new SluiceError("invalid", "SLUICE_REQUESTS_PER_MINUTE must be a whole number above 0, such as 60000.");
  }
  if (!adminToken) return;
  if (!/^[!-~]+$/.test(adminToken)) {
    throw new SluiceError("invalid", "SLUICE_ADMIN_TOKEN must be ASCII with no spaces or line breaks.");
  }
  const exposed = publicUrl || !isLoopback(host);
  if (exposed && adminToken.length < EXPOSED_TOKEN_LENGTH) {
    throw new SluiceError(
      "invalid",
      `SLUICE_ADMIN_TOKEN needs at least ${EXPOSED_TOKEN_LENGTH} characters on a server that other machines reach.`,
    );
  }
}
