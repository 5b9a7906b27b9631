export async function benchGate(): Promise<void> {}
