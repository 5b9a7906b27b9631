import { UNREACHABLE } from "@/components/ui/use-api";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import { withQuery } from "@/lib/model/links";
import type { ImportAccount } from "@/lib/model/views/imports";
import type { ChosenFile } from "./dropped-files";

export type Progress =
  | { step: "waiting" }
  | { step: "sending"; share: number }
  | { step: "done"; account: ImportAccount }
  | { step: "refused"; message: string };

/** Sends one file and resolves when it has ended, either way. `fetch` would not report the upload's progress. */
export function upload(
  { name, file }: ChosenFile,
  environment: string,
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
    request.open("POST", withQuery("/api/v1/imports", { name, environment }));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => report({ step: "sending", share: loaded / total });
    request.onloadend = () => {
      const message: string = request.response?.error?.message ?? UNREACHABLE;
      if (request.status === 200) report({ step: "done", account: request.response });
      else report({ step: "refused", message: message.replace(`${name}: `, "") });
      resolve();
    };
    report({ step: "sending", share: 0 });
    request.send(file);
  });
}
