import { SluiceError } from "@/lib/model/errors";
import type { ParsedInput } from "@/lib/model/report";

export function parseLineageEvents(_documents: unknown[]): ParsedInput {
  throw new SluiceError("unavailable", "OpenLineage events cannot be read yet");
}
