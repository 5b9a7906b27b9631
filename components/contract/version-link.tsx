import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";

export function VersionLink({ version, href }: { version: string; href: string }): ReactNode {
  return (
    <Link href={href} className="link font-mono text-xs">
      {version}
    </Link>
  );
}
