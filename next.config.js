/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
  // `npm run typecheck` checks types, and CI runs it. Doing it again would only slow a user's first start.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
};
