export async function benchImporters(_only?: string): Promise<void> {}
