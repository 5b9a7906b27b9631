"use client";

import dynamic from "next/dynamic";

/** The charting library is several times the size of the review, which shares its route and has no chart. */
export const LazyCountChart = dynamic(async () => (await import("@/components/charts/count-chart")).CountChart);
