"use client";

import { usePathname, useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Select } from "@/components/ui/field";
import { ENVIRONMENT_COOKIE } from "@/lib/model/cookies";
import { sectionOf } from "./pages";
import { savePreference } from "./preference";

export function EnvironmentSelect({ current, all }: { current: string; all: string[] }): ReactNode {
  const router = useRouter();
  const section = sectionOf(usePathname());

  function choose(environment: string): void {
    savePreference(ENVIRONMENT_COOKIE, environment);
    // The open dataset or pipeline may not exist there.
    router.push(section);
    router.refresh();
  }

  return (
    <Select aria-label="Environment" value={current} onChange={({ target }) => choose(target.value)}>
      {all.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}
