export async function benchStreams(_only?: string): Promise<void> {}
