"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { useRefresh } from "@/components/ui/use-refresh";
import { MINUTE } from "@/lib/model/time";
import { sectionOf } from "./pages";

/** These are left open to be glanced at. On the others people work, and rows must not move under their hands. */
const WATCHED = ["/", "/incidents", "/datasets", "/schemas", "/pipelines", "/drop-rates"];

export function KeepFresh(): ReactNode {
  const { isCutOff } = useRefresh(WATCHED.includes(sectionOf(usePathname())) && MINUTE);
  if (!isCutOff) return null;
  return (
    <div className="fixed inset-x-4 bottom-4 z-30 mx-auto w-fit rounded-md shadow-lg">
      <Notice tone="warn">Sluice does not answer, so this page may be out of date. It tries again each minute.</Notice>
    </div>
  );
}
