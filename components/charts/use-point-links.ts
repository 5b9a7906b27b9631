import { useRouter } from "next/navigation";
import { type KeyboardEvent, type PointerEvent, useRef } from "react";

interface PointLinks {
  /** The tooltip says which link is under the pointer or the keyboard's cursor. */
  aim(href: string | undefined): void;
  handlers: { onPointerUp(event: PointerEvent): void; onKeyDownCapture(event: KeyboardEvent): void };
}

export function usePointLinks(): PointLinks {
  const router = useRouter();
  const target = useRef<string>(undefined);
  const follow = (): void => void (target.current && router.push(target.current));
  return {
    aim(href) {
      target.current = href;
    },
    handlers: {
      // A finger cannot hover, so its tap is for the tooltip.
      onPointerUp: ({ pointerType, button }) => pointerType === "mouse" && button === 0 && follow(),
      onKeyDownCapture: ({ key }) => key === "Enter" && follow(),
    },
  };
}
