import { UNREACHABLE } from "@/components/ui/use-api";
import type { HintName, TypedHints } from "@/lib/model/import-hints";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import { withQuery } from "@/lib/model/links";
import type { FileAccount } from "@/lib/model/views/namesakes";
import type { ChosenFile } from "./dropped-files";

export type Progress =
  | { step: "waiting" }
  | { step: "sending"; share: number }
  | { step: "done"; account: FileAccount }
  | { step: "asking"; message: string; needs: HintName[] }
  | { step: "refused"; message: string };

export interface Upload extends ChosenFile {
  environment: string;
  hints: TypedHints;
}

/** The server words its request for the command line. Here the fields below the message make it. */
function askingFor(needs: HintName[], message: string): Progress {
  const cause = message.replace(/ Give --[^.]*\.$/, "").replace(/give --[^.]*\.$/, "fill in the fields below.");
  return { step: "asking", needs, message: cause.charAt(0).toUpperCase() + cause.slice(1) };
}

/** Sends one file and resolves when it has ended, either way. `fetch` would not report the upload's progress. */
export function upload(
  { name, file, environment, hints }: Upload,
  report: (progress: Progress) => void,
): Promise<void> {
  if (file.size > LIMITS.uploadBytes) {
    report({
      step: "refused",
      message: `It is over the limit of ${describeBytes(LIMITS.uploadBytes)}. Send it in smaller pieces.`,
    });
    return Promise.resolve();
  }
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", withQuery("/api/v1/imports", { name, environment, ...hints }));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => report({ step: "sending", share: loaded / total });
    request.onloadend = () => {
      const { message = UNREACHABLE, needs }: { message?: string; needs?: HintName[] } = request.response?.error ?? {};
      const cause = message.replace(`${name}: `, "");
      if (request.status === 200) report({ step: "done", account: request.response });
      else report(needs ? askingFor(needs, cause) : { step: "refused", message: cause });
      resolve();
    };
    report({ step: "sending", share: 0 });
    request.send(file);
  });
}
