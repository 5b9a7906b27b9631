import { chooseFromFolder, HEAD_BYTES, importOrder } from "@/lib/model/import-files";

export interface ChosenFile {
  /** With its folder, if it came in one. */
  name: string;
  file: File;
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // A reader gives a folder's entries a hundred or so at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return children;
    children.push(...some);
  }
}

async function readEntry(entry: FileSystemEntry): Promise<ChosenFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const children = await childrenOf(entry as FileSystemDirectoryEntry);
  const target = children.find(({ name, isDirectory }) => isDirectory && name === "target");
  const inTarget = target ? await childrenOf(target as FileSystemDirectoryEntry) : [];
  const files = new Map(
    [...children, ...inTarget]
      .filter(({ isFile }) => isFile)
      .map((file) => [file.fullPath.slice(entry.fullPath.length + 1), file]),
  );
  const chosen = chooseFromFolder([...files.keys()]).flatMap((path) => files.get(path) ?? []);
  return (await Promise.all(chosen.map(readEntry))).flat();
}

/** The files and folders of a drop. Call it in the drop's own handler: the browser empties the transfer after it. */
export async function filesDropped(transfer: DataTransfer): Promise<ChosenFile[]> {
  const reading = Array.from(transfer.items, (item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? readEntry(entry) : file ? [{ name: file.name, file }] : [];
  });
  return (await Promise.all(reading)).flat();
}

/** The files from a file input, which may have picked a folder. */
export function filesPicked(files: File[]): ChosenFile[] {
  if (!files[0]?.webkitRelativePath) return files.map((file) => ({ name: file.name, file }));
  const byPath = new Map(files.map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file]));
  return chooseFromFolder([...byPath.keys()])
    .flatMap((path) => byPath.get(path) ?? [])
    .map((file) => ({ name: file.webkitRelativePath, file }));
}

export async function inImportOrder(files: ChosenFile[]): Promise<ChosenFile[]> {
  return importOrder(
    await Promise.all(
      files.map(async (chosen) => ({ ...chosen, head: await chosen.file.slice(0, HEAD_BYTES).text() })),
    ),
  );
}
