import { useRouter } from "next/navigation";
import { type KeyboardEvent, useRef } from "react";

interface PointLinks {
  /** The tooltip says which link is under the pointer or the keyboard's cursor. */
  aim(href: string | undefined): void;
  handlers: { onClick(): void; onKeyDownCapture(event: KeyboardEvent): void };
}

export function usePointLinks(): PointLinks {
  const router = useRouter();
  const target = useRef<string>(undefined);
  const follow = (): void => void (target.current && router.push(target.current));
  return {
    aim(href) {
      target.current = href;
    },
    handlers: { onClick: follow, onKeyDownCapture: ({ key }) => key === "Enter" && follow() },
  };
}
