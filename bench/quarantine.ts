export async function benchQuarantine(): Promise<void> {}
