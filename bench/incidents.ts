export async function benchIncidents(): Promise<void> {}
