export { findEnvironmentConnection as findConnection } from "@/lib/platform/connections";
