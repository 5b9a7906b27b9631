export async function benchWarehouse(_only?: string): Promise<void> {}
