import clsx from "clsx";
import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Pages hold hundreds of links and every page is live data, so prefetching would only load the server. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}

/** The name by which a row of a table or a list leads to its own page. */
export function NameLink({ className, ...rest }: ComponentProps<typeof NextLink>): ReactNode {
  return <Link className={clsx("font-medium wrap-anywhere hover:underline", className)} {...rest} />;
}
