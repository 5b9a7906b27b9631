// Apart from the schemas, which would bring Zod to the browser.

export function isActive({ state }: { state: string }): boolean {
  return state === "queued" || state === "running";
}
