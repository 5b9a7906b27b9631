import type * as z from "zod";
import type { Actor } from "@/lib/model/actor";

export type Method = "GET" | "POST" | "PATCH" | "DELETE";

/** The output of a call that sends a browser on. */
export const REDIRECT = "redirect";

interface Described {
  method: Method;
  /** With `{name}` for a parameter. */
  path: string;
  summary: string;
  /** The answer's shape, or the content type of one that is not JSON. */
  output: z.ZodType | string;
  /** For a handler that reads the body itself: its shape, or its content type. */
  rawBody?: z.ZodType | string;
}

export interface Endpoint extends Described {
  /** Path parameters, the query string and a JSON body, as one object. */
  input: z.ZodObject;
  isPublic: boolean;
  run(actor: Actor | undefined, input: unknown, request: Request): Promise<unknown>;
}

type Answer<Output> = Promise<(Output extends z.ZodType ? z.output<Output> : never) | Response>;

/** A call that needs sign-in. Its service decides who may make it. */
export function endpoint<Input extends z.ZodObject, Output extends z.ZodType | string>(
  spec: Described & {
    input: Input;
    output: Output;
    run(actor: Actor, input: z.output<Input>, request: Request): Answer<Output>;
  },
): Endpoint {
  return { ...spec, isPublic: false } as Endpoint;
}

/** A call that anyone may make. */
export function publicEndpoint<Input extends z.ZodObject, Output extends z.ZodType | string>(
  spec: Described & { input: Input; output: Output; run(input: z.output<Input>, request: Request): Answer<Output> },
): Endpoint {
  return { ...spec, isPublic: true, run: (_actor, input, request) => spec.run(input as z.output<Input>, request) };
}
