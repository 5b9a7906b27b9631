// Which files to send and in what order: the same for `sluice import` and the Import page.

const DBT_ARTIFACT = /^(manifest|run_results|sources)[^/]*\.json$/;
const IMPORTABLE = /\.(json|jsonl|ndjson|csv|tsv)(\.gz)?$|\.parquet$/i;

/** How much of a file's start `importOrder` needs. */
export const HEAD_BYTES = 2048;

/**
 * Picks from a folder's files, given as paths relative to it with forward slashes. From dbt's `target` folder, or a
 * project that holds one, it takes only the artifacts. From any other it takes the data files at its top.
 */
export function chooseFromFolder(paths: string[]): string[] {
  const dbtFolder = ["target/", ""].find((folder) => paths.includes(`${folder}manifest.json`));
  if (dbtFolder === undefined) return paths.filter((path) => !/^\.|\//.test(path) && IMPORTABLE.test(path)).sort();
  return paths.filter((path) => path.startsWith(dbtFolder) && DBT_ARTIFACT.test(path.slice(dbtFolder.length))).sort();
}

/** A manifest names the tables of dbt's results, and DQX's summary those of its quarantine, so both go first. */
export function importOrder<File extends { name: string; head: string }>(files: File[]): File[] {
  const leads = ({ name, head }: File): boolean =>
    /dbt\\?\/manifest\\?\/v\d|metric_name/.test(head) || /manifest[^/]*$|(summary|metrics)[^/]*\.parquet$/i.test(name);
  return [...files.filter(leads), ...files.filter((file) => !leads(file))];
}
