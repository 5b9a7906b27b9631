import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sampleFolder } from "@/lib/platform/allowed-folders";

/** Saves a contract of the sample, beside which its released rows are written. Gives its path. */
export async function saveSampleContract(environment: string, name: string, text: string): Promise<string> {
  const path = join(sampleFolder(), environment, `${name}.yml`);
  await mkdir(join(sampleFolder(), environment), { recursive: true });
  await writeFile(path, text);
  return path;
}

export function removeSampleFiles(environment: string): Promise<void> {
  return rm(join(sampleFolder(), environment), { recursive: true, force: true });
}
