import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent hover:opacity-90",
  secondary: "border-line-strong bg-surface hover:bg-sunken",
  quiet: "border-transparent text-muted hover:bg-sunken hover:text-ink",
  danger: "border-bad/40 bg-surface text-bad hover:bg-bad-soft",
};

type Variant = keyof typeof VARIANTS;

/** For a link that should look like a button. */
export function buttonClass(variant: Variant = "secondary"): string {
  return clsx(
    "inline-flex h-control shrink-0 items-center justify-center gap-1.5 rounded-md border px-3 font-medium whitespace-nowrap transition-colors disabled:opacity-50 [&_svg]:size-3.5",
    VARIANTS[variant],
  );
}

interface ButtonProps extends ComponentProps<"button"> {
  variant?: Variant;
  busy?: boolean;
}

export function Button({ variant, busy, disabled, className, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" disabled={disabled || busy} className={clsx(buttonClass(variant), className)} {...rest}>
      {busy && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}
