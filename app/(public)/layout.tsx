import type { ReactNode } from "react";

export default function PublicLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="min-h-dvh bg-radial-[80%_50%_at_50%_0%] from-accent-soft to-canvas px-4 pt-[12vh] pb-10">
      <div className="mx-auto grid max-w-96 gap-5">
        <p className="flex items-center justify-center gap-2.5 text-xl font-semibold tracking-tight">
          <span className="size-8 bg-[url(/icon.svg)]" />
          Sluice
        </p>
        {children}
      </div>
    </main>
  );
}
