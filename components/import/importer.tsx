"use client";

import clsx from "clsx";
import { Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ChangeEvent, type DragEvent, type ReactNode, useRef, useState } from "react";
import { savePreference } from "@/components/shell/preference";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { ENVIRONMENT_COOKIE } from "@/lib/model/cookies";
import type { TypedHints } from "@/lib/model/import-hints";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import { type ChosenFile, filesDropped, filesPicked, inImportOrder } from "./dropped-files";
import { ALL_HINTS, HintFields } from "./hint-fields";
import { Results, type Row } from "./results";
import { type Progress, upload } from "./upload";

export function Importer({ environment: current }: { environment: string }): ReactNode {
  const router = useRouter();
  const [rows, setRows] = useState<Row[]>([]);
  const [environment, setEnvironment] = useState(current);
  // Without this, files would still go to the old environment after the sidebar has switched to another.
  const [followed, setFollowed] = useState(current);
  if (followed !== current) {
    setFollowed(current);
    setEnvironment(current);
  }
  const [hints, setHints] = useState<TypedHints>({});
  const [hovering, setHovering] = useState(false);
  const [foundNothing, setFoundNothing] = useState(false);
  const fileInput = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const queue = useRef({ nextId: 0, last: Promise.resolve() });

  function report(id: number, progress: Progress): void {
    setRows((all) => all.map((row) => (row.id === id ? { ...row, progress } : row)));
    // The pages then show the environment that the file went into.
    const [into] = progress.step === "done" ? progress.account.environments : [];
    if (into) savePreference(ENVIRONMENT_COOKIE, into);
  }

  function send(waiting: Row[]): void {
    queue.current.last = queue.current.last.then(async () => {
      for (const row of waiting) await upload(row, (progress) => report(row.id, progress));
      router.refresh();
    });
  }

  async function take(files: ChosenFile[]): Promise<void> {
    setFoundNothing(files.length === 0);
    const added = (await inImportOrder(files)).map(
      (file): Row => ({ ...file, environment, hints, id: queue.current.nextId++, progress: { step: "waiting" } }),
    );
    setRows((all) => [...added, ...all]);
    send(added);
  }

  function retry(refused: Row, given: TypedHints): void {
    const again: Row = { ...refused, hints: given, progress: { step: "waiting" } };
    setRows((all) => all.map((row) => (row.id === again.id ? again : row)));
    send([again]);
  }

  function onPick({ target }: ChangeEvent<HTMLInputElement>): void {
    take(filesPicked([...(target.files ?? [])]));
    // Otherwise picking the same file again would do nothing.
    target.value = "";
  }

  function onDrag(event: DragEvent): void {
    event.preventDefault();
    setHovering(event.type === "dragover");
    if (event.type === "drop") filesDropped(event.dataTransfer).then(take);
  }

  return (
    <>
      <section
        aria-label="Drop files here"
        onDragOver={onDrag}
        onDragLeave={onDrag}
        onDrop={onDrag}
        className={clsx(
          "flex flex-col items-center gap-3 rounded-lg border border-dashed px-4 py-10 text-center transition-colors",
          hovering ? "border-accent bg-accent-soft" : "border-line-strong bg-surface",
        )}
      >
        <Upload className="size-10 rounded-lg bg-accent-soft p-2.5 text-accent" />
        <div>
          <p className="text-base font-semibold">Drop files or a folder here</p>
          <p className="text-muted">
            JSON, JSON lines, CSV or Parquet, up to {describeBytes(LIMITS.wholeFileBytes)} each. Events as JSON lines
            may reach {describeBytes(LIMITS.uploadBytes)}.
          </p>
        </div>
        <div className="flex gap-2">
          <Button variant="primary" onClick={() => fileInput.current?.click()}>
            Choose files
          </Button>
          <Button onClick={() => folderInput.current?.click()}>Choose a folder</Button>
        </div>
        <p className="flex items-center gap-2 text-muted">
          <label htmlFor="environment">Into the environment</label>
          <Input
            id="environment"
            value={environment}
            onChange={({ target }) => setEnvironment(target.value)}
            className="w-32 text-ink"
          />
        </p>
        <input ref={fileInput} type="file" multiple hidden aria-label="Files to import" onChange={onPick} />
        <input
          ref={folderInput}
          type="file"
          hidden
          aria-label="Folder to import"
          onChange={onPick}
          {...{ webkitdirectory: "" }}
        />
      </section>
      <details className="rounded-lg border bg-surface">
        <summary className="cursor-pointer px-4 py-3 wrap-anywhere">
          <span className="font-medium">Dataset, time and quarantine columns</span>{" "}
          <span className="ml-1 text-muted">
            {Object.values(hints).filter(Boolean).join(", ") || "Optional. A file that needs them asks."}
          </span>
        </summary>
        <div className="px-4 pb-4">
          <HintFields names={ALL_HINTS} hints={hints} onChange={setHints} />
        </div>
      </details>
      {foundNothing && (
        <Notice tone="warn">
          That folder holds no dbt artifacts, and no .json, .jsonl, .ndjson, .csv, .tsv or .parquet file at its top.
        </Notice>
      )}
      {rows.length > 0 && <Results rows={rows} onRetry={retry} />}
    </>
  );
}
