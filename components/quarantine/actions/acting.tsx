"use client";

import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useRef, useState } from "react";
import { get, type Place, post } from "@/components/quarantine/calls";
import { ApiFailure, asFailure, callApi } from "@/components/ui/call-api";
import type { ActionView } from "@/lib/model/views/quarantine-actions";
import { hasEnded } from "./outcome";
import { Toast } from "./toast";

type Verb = "repair" | "undo" | "release" | "discard" | "assign" | "comment";

/** Gives the action once it has ended, and throws if it failed. `onAccepted` is called when the server has it. */
export type Act = (verb: Verb, body: object, onAccepted?: () => void) => Promise<ActionView>;

const ActContext = createContext<Act | undefined>(undefined);

export function useAct(): Act {
  return use(ActContext) as Act;
}

/** `randomUUID` is missing over plain HTTP. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Starts a queue's actions, and shows how the latest is going. */
export function Acting({ place, children }: { place: Place; children: ReactNode }): ReactNode {
  const router = useRouter();
  const [latest, setLatest] = useState<{ action: ActionView; trouble?: string }>();
  // A request keeps its key until it is answered, so a double click or a retry is one action.
  const unanswered = useRef(new Map<string, string>()).current;

  async function start(verb: Verb, body: object): Promise<ActionView> {
    const intention = JSON.stringify([verb, body]);
    const key = unanswered.get(intention) ?? newKey();
    unanswered.set(intention, key);
    try {
      const action = await callApi<ActionView>(post(place, verb, { ...body, key, wait: 1 }));
      unanswered.delete(intention);
      return action;
    } catch (error) {
      if (!asFailure(error).code) throw error;
      unanswered.delete(intention);
      router.refresh();
      throw error;
    }
  }

  async function act(verb: Verb, body: object, onAccepted?: () => void): Promise<ActionView> {
    let action = await start(verb, body);
    onAccepted?.();
    try {
      for (setLatest({ action }); !hasEnded(action); setLatest({ action })) {
        action = await callApi(get(`actions/${action.id}`, { wait: 1 }));
      }
    } catch (error) {
      const { code, message } = asFailure(error);
      setLatest({ action, trouble: code ? message : `${message} Activity will show how this ended.` });
      if (code) router.refresh();
      throw error;
    }
    router.refresh();
    if (action.state === "failed") throw new ApiFailure(action.text, "invalid");
    if (action.conflicts > 0 && action.changed === 0) throw new ApiFailure(action.text, "conflict");
    return action;
  }

  return (
    <ActContext value={act}>
      {children}
      <div role="status" aria-label="Latest action" className="contents">
        {latest && <Toast {...latest} place={place} onClose={() => setLatest(undefined)} />}
      </div>
    </ActContext>
  );
}
