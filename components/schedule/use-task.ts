"use client";

import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { isActive } from "@/lib/model/tasks";
import type { TaskSummary } from "@/lib/model/views/schedule";

const RETRY_MS = 2000;

/** Follows a task until it ends, and refreshes the page whenever its state changes. */
export function useTask(
  known: TaskSummary | undefined,
  pathOf: (id: string) => string,
): { task: TaskSummary | undefined; isCutOff: boolean } {
  const router = useRouter();
  const [heard, setHeard] = useState<TaskSummary>();
  const [isCutOff, setCutOff] = useState(false);
  const task = known && isActive(known) && heard?.id === known.id ? heard : known;
  const path = task && isActive(task) ? pathOf(task.id) : undefined;
  const state = task?.state;

  useEffect(() => {
    if (!path) return;
    const leaving = new AbortController();
    async function follow(url: string): Promise<void> {
      while (!leaving.signal.aborted) {
        const response = await fetch(url, { signal: leaving.signal }).catch(() => undefined);
        const now: TaskSummary | undefined = response?.ok ? await response.json().catch(() => undefined) : undefined;
        if (leaving.signal.aborted) return;
        // Signed out, or the dataset is gone: the page says which.
        if (response && response.status >= 400 && response.status < 500) return router.refresh();
        setCutOff(!now);
        if (now) setHeard(now);
        else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        if (now && now.state !== state) return router.refresh();
      }
    }
    void follow(path);
    return () => leaving.abort();
  }, [path, state, router]);

  return { task, isCutOff };
}
