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
  /** Set where the same request will be taken after this long. */
  retryAfterSeconds?: number;

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The inputs to add before trying again, so that a page can ask for them. */
    readonly needs?: string[],
  ) {
    super(message);
  }
}

/** A refusal for the moment only. The API answers it with Retry-After. */
export function tryLater(why: string, seconds: number): SluiceError {
  const retryAfterSeconds = Math.ceil(seconds);
  return Object.assign(new SluiceError("rate_limited", `${why} Try again in ${retryAfterSeconds} s.`), {
    retryAfterSeconds,
  });
}

/** By name, because the server and the pages are bundled apart and each has its own copy of the class. */
export function isSluiceError(error: unknown): error is SluiceError {
  return error instanceof Error && error.name === "SluiceError";
}

/** For a parser that makes an Error for every fault that it passes: a million stacks take many seconds. */
export function withoutStacks<Result>(parse: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return parse();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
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

/** Zod would otherwise collect an issue for each of a million wrong items. */
const FIRST_FAULT: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };
const LONGEST_MESSAGE = 1000;

/** For a message that quotes names of any number and length. Its start has the place, and its end the advice. */
export function shortened(message: string): string {
  const half = LONGEST_MESSAGE / 2;
  return message.length > LONGEST_MESSAGE ? `${message.slice(0, half - 1)}…${message.slice(-half)}` : message;
}

/** Validates input, and names the place and cause of the first fault. `place` is a prefix such as "line 4". */
export function parseOrExplain<Schema extends z.ZodType>(schema: Schema, input: unknown, place = ""): z.output<Schema> {
  const parsed = schema.safeParse(input, FIRST_FAULT);
  if (parsed.success) return parsed.data;
  // Parsed again only to word the fault: a custom message turns off Zod's compiled fast path.
  const issue = schema.safeParse(input, { ...FIRST_FAULT, error: describeMissing }).error?.issues[0];
  const where = [place, describePath(issue?.path ?? [])].filter(Boolean).join(", ");
  throw new SluiceError("invalid", shortened(`${where ? `${where}: ` : ""}${issue?.message}`));
}
