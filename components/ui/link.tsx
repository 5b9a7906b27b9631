import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Pages hold hundreds of links and every page is live data, so prefetching would only load the server. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
