import type { ReactNode } from "react";
import { TASK_BUTTONS } from "@/components/quarantine/review/toolbar";
import { Dialog } from "@/components/ui/dialog";

const SECTIONS: Record<string, [does: string, ...keys: string[]][]> = {
  Move: [
    ["Go to the grid", "g"],
    ["By a cell", "←", "↑", "↓", "→"],
    ["To a row's ends", "Home", "End"],
    ["To the page's ends", "Ctrl Home", "Ctrl End"],
    ["By ten rows", "PgUp", "PgDn"],
    ["To the next page", "n"],
  ],
  Select: [
    ["This row", "Space"],
    ["A range", "Shift ↑", "Shift ↓"],
    ["Every row that matches", "Ctrl A"],
    ["None", "Esc"],
  ],
  "On this cell": [
    ["Edit it", "Enter"],
    ["Filter by its value", "f"],
    ["Open its row", "o"],
    ["Next or previous open row", "j", "k"],
  ],
  "On the selection, or else this row": Object.values(TASK_BUTTONS).map(({ label, key }) => [label, key]),
};

export function KeysDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" shape="wide" onClose={onClose}>
      <div className="gap-10 sm:columns-2">
        {Object.entries(SECTIONS).map(([title, lines]) => (
          <section key={title} className="mb-4 break-inside-avoid">
            <h3 className="mb-1 text-xs font-medium text-muted">{title}</h3>
            <dl>
              {lines.map(([does, ...keys]) => (
                <div key={does} className="flex items-center justify-between gap-3 border-t py-1">
                  <dt>{does}</dt>
                  <dd className="flex gap-1">
                    {keys.map((key) => (
                      <kbd key={key} className="rounded border bg-sunken px-1.5 font-sans text-xs whitespace-nowrap">
                        {key}
                      </kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
