export async function benchProfiles(): Promise<void> {}
