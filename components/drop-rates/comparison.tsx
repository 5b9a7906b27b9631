"use client";

import { createContext, type ReactNode, startTransition, use, useOptimistic } from "react";
import { useSetQuery } from "@/components/ui/url-filter";
import { joinNames, MOST_COMPARED } from "@/lib/model/listing";

interface Chosen {
  names: string[];
  choose(names: string[]): void;
}

const ChosenContext = createContext<Chosen>({ names: [], choose() {} });

export function useChosen(): Chosen {
  return use(ChosenContext);
}

interface ComparisonProps {
  /** The query parameter that holds the chosen names. */
  parameter: "datasets" | "owners";
  compared: string[];
  /** The page of the ranking to stay on. */
  cursor?: number;
  children: ReactNode;
}

/** Holds the choice until the URL has caught up, so that a quick second tick does not undo the first. */
export function Comparison({ parameter, compared, cursor, children }: ComparisonProps): ReactNode {
  const setQuery = useSetQuery();
  const [names, show] = useOptimistic(compared);
  function choose(next: string[]): void {
    startTransition(() => {
      show(next);
      setQuery({ [parameter]: joinNames(next), cursor: cursor || undefined });
    });
  }
  return <ChosenContext value={{ names, choose }}>{children}</ChosenContext>;
}

export function CompareTick({ name }: { name: string }): ReactNode {
  const { names, choose } = useChosen();
  const isTicked = names.includes(name);
  return (
    <input
      type="checkbox"
      aria-label={`Compare ${name}`}
      checked={isTicked}
      disabled={!isTicked && names.length >= MOST_COMPARED}
      className="block size-4 accent-accent"
      onChange={() => choose(isTicked ? names.filter((other) => other !== name) : [...names, name])}
    />
  );
}
