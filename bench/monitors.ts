export async function benchMonitors(): Promise<void> {}
