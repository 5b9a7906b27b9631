import { SluiceError } from "@/lib/model/errors";
import type { Settings } from "@/lib/platform/settings";

const EXPOSED_TOKEN_LENGTH = 24;

export function parsePort(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= 65_535) return Number(text);
  throw new SluiceError("invalid", `The port must be a number from 0 to 65535, not "${text}".`);
}

/** Refuses to start on a setting that could not work, or that would leave the server open to guessing. */
export function checkSettings({ adminToken, publicUrl }: Settings, host: string): void {
  // Node takes an empty host to mean every address.
  if (!host.trim()) throw new SluiceError("invalid", "--host is empty. Give an address, such as 127.0.0.1.");
  if (publicUrl && !/^https?:\/\/[^/@]+\/$/.test(URL.parse(publicUrl)?.href ?? "")) {
    throw new SluiceError("invalid", "SLUICE_PUBLIC_URL must look like https://sluice.example.com, with no path.");
  }
  if (!adminToken) return;
  if (!/^[!-~]+$/.test(adminToken)) {
    throw new SluiceError("invalid", "SLUICE_ADMIN_TOKEN must be ASCII with no spaces or line breaks.");
  }
  const exposed = publicUrl || !/^(localhost|::1|127(\.\d+){3})$/.test(host);
  if (exposed && adminToken.length < EXPOSED_TOKEN_LENGTH) {
    throw new SluiceError(
      "invalid",
      `SLUICE_ADMIN_TOKEN needs at least ${EXPOSED_TOKEN_LENGTH} characters on a server that other machines reach.`,
    );
  }
}
