import { readSettings } from "./settings";

// The server and the pages are bundled apart, and must agree on it.
const shared = globalThis as { sluiceOwnUrl?: string };

export function noteOwnUrl(url: string): void {
  shared.sluiceOwnUrl = url;
}

/** What a link starts with when there is no request to take it from. */
export function publicOrigin(): string {
  return new URL(readSettings().publicUrl ?? shared.sluiceOwnUrl ?? "http://localhost").origin;
}
