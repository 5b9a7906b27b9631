"use client";

import dynamic from "next/dynamic";

/** Few datasets are topics, and the others' pages need none of this. */
export const LazyStreamCard = dynamic(async () => (await import("./stream-card")).StreamCard);
