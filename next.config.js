/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
  // `npm run typecheck` checks types, and CI runs it. Doing it again would only slow a user's first start.
  typescript: { ignoreBuildErrors: true },
  // Native code and WebAssembly cannot be bundled, and the others are large and seldom loaded.
  serverExternalPackages: ["@duckdb/node-api", "@platformatic/kafka", "date-holidays", "trino-client"],
  images: { unoptimized: true },
};
