export async function benchDiff(_only?: string): Promise<void> {}
