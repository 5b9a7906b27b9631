import type * as z from "zod";

export const ERROR_STATUS = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A failure whose message is written for the user: what happened, and what to do. */
export class SluiceError extends Error {
  override readonly name = "SluiceError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The inputs to add before trying again, so that a page can ask for them. */
    readonly needs?: string[],
  ) {
    super(message);
  }
}

/** By name, because the server and the pages are bundled apart and each has its own copy of the class. */
export function isSluiceError(error: unknown): error is SluiceError {
  return error instanceof Error && error.name === "SluiceError";
}

export function diskIsFull(folder: string): SluiceError {
  return new SluiceError("unavailable", `The disk that holds ${folder} is full. Make room on it.`);
}

function describePath(path: PropertyKey[]): string {
  return path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`))
    .join("")
    .replace(/^\./, "");
}

function describeMissing(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.input === undefined && issue.code !== "custom" ? "is required" : undefined;
}

/** Validates input, and names the place and cause of the first fault. `place` is a prefix such as "line 4". */
export function parseOrExplain<Schema extends z.ZodType>(schema: Schema, input: unknown, place = ""): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  // Parsed again only to word the fault: a custom message turns off Zod's compiled fast path.
  const issue = schema.safeParse(input, { error: describeMissing }).error?.issues[0];
  const where = [place, describePath(issue?.path ?? [])].filter(Boolean).join(", ");
  throw new SluiceError("invalid", `${where ? `${where}: ` : ""}${issue?.message}`);
}
