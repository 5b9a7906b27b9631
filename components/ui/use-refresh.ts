import { useRouter } from "next/navigation";
import { useEffect, useState, useTransition } from "react";

const ANSWER_MS = 10_000;

/** Next answers a failed refresh by loading the page anew, which would leave only the browser's error page. */
function isServerUp(): Promise<boolean> {
  return fetch("/api/health", { signal: AbortSignal.timeout(ANSWER_MS) }).then(
    ({ ok }) => ok,
    () => false,
  );
}

/**
 * Reads the page again every `ms` while it can be seen, and on coming back to it. An open dialog holds that up, since
 * a refresh could remove what opened it. Says whether the last try found no server.
 */
export function useRefresh(ms: number | false): { isCutOff: boolean } {
  const router = useRouter();
  const [isRefreshing, startRefresh] = useTransition();
  const [isCutOff, setCutOff] = useState(false);
  useEffect(() => {
    if (ms === false || isRefreshing) return;
    async function refresh(): Promise<void> {
      if (document.hidden || document.querySelector("dialog[open]")) return;
      const isUp = await isServerUp();
      setCutOff(!isUp);
      if (isUp) startRefresh(() => router.refresh());
    }
    const timer = setInterval(refresh, ms);
    document.addEventListener("visibilitychange", refresh);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, [ms, isRefreshing, router]);
  return { isCutOff: isCutOff && ms !== false };
}
