import type { ReactNode } from "react";
import { currentActor } from "@/lib/pages/request";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  await currentActor();
  return <main className="mx-auto flex max-w-360 flex-col gap-4 p-4 md:p-6">{children}</main>;
}
