import { useEffect, useState } from "react";
import type { Reveal } from "@/lib/model/views/quarantine-rows";

/** A reveal lives only here, in memory, and is dropped when it expires. */
export function useReveal(): [Reveal | undefined, (reveal?: Reveal) => void] {
  const [reveal, setReveal] = useState<Reveal>();
  useEffect(() => {
    if (!reveal) return;
    const timer = setTimeout(() => setReveal(undefined), Date.parse(reveal.expiresAt) - Date.now());
    return () => clearTimeout(timer);
  }, [reveal]);
  return [reveal, setReveal];
}
