import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { asFailure, callApi } from "@/components/ui/call-api";
import type { StreamView } from "@/lib/model/views/streams";

const POLL_MS = { least: 2000, most: 5000, longRanges: 15_000 };
const ANSWER_MS = 30_000;

/** Asks again after each answer, while the tab can be seen. The rest of the page is read again only when its checks were written. */
export function useStream(path: string, first: StreamView): { stream: StreamView; error?: string } {
  const router = useRouter();
  const [heard, setHeard] = useState<{ stream: StreamView; error?: string }>({ stream: first });
  const { range, windowSeconds, changedAt } = heard.stream;
  const everyMs =
    range.name === "live" ? Math.min(POLL_MS.most, Math.max(POLL_MS.least, windowSeconds * 1000)) : POLL_MS.longRanges;

  useEffect(() => {
    let isShown = true;
    async function follow(): Promise<void> {
      for (;;) {
        await new Promise((resolve) => setTimeout(resolve, everyMs));
        if (!isShown) return;
        if (document.hidden) continue;
        await callApi<StreamView>({ method: "GET", path }, AbortSignal.timeout(ANSWER_MS)).then(
          (stream) => setHeard({ stream }),
          (error: unknown) => setHeard(({ stream }) => ({ stream, error: asFailure(error).message })),
        );
      }
    }
    void follow();
    return () => {
      isShown = false;
    };
  }, [path, everyMs]);

  const shownAsOf = useRef(changedAt);
  useEffect(() => {
    if (shownAsOf.current !== changedAt) router.refresh();
    shownAsOf.current = changedAt;
  }, [changedAt, router]);

  return heard;
}
