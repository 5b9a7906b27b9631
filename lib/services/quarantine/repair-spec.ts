// Turns a request to repair into what may be done, or says why not.
import { wordsIn } from "@/lib/engine/plan";
import { MALFORMED_TEXT } from "@/lib/model/contract/rules";
import { SluiceError } from "@/lib/model/errors";
import { MASK } from "@/lib/model/masking";
import { type RepairSpec, writtenBy } from "@/lib/model/quarantine/repair";
import type { PreviewRequest } from "@/lib/model/views/quarantine-actions";
import type { Sight } from "./sight";

function readableBy(sight: Sight, expression: Record<string, string>): string[] {
  const words = new Set(wordsIn(Object.values(expression)).map((word) => word.toLowerCase()));
  const named = [...sight.columns, MALFORMED_TEXT].filter((column) => words.has(column.toLowerCase()));
  for (const column of named) sight.requireVisible(column, "use it in an expression");
  const [masked] = named.filter((column) => !sight.cleared.has(column));
  const [open] = Object.keys(expression).filter((column) => sight.cleared.has(column));
  if (masked !== undefined && open !== undefined)
    throw new SluiceError(
      "forbidden",
      `This would copy from ${masked}, which is masked, into ${open}, which is not. Mask ${open} first, or set its values by hand.`,
    );
  return named;
}

export function repairSpecOf(sight: Sight, { filter, set, replace, expression, asOf }: PreviewRequest): RepairSpec {
  const written = writtenBy({ set, replace, expression });
  for (const [index, column] of written.entries()) {
    sight.requireColumn(column);
    if (column === MALFORMED_TEXT)
      throw new SluiceError("invalid", "A malformed line's text cannot be changed. Set its columns.");
    if (written.indexOf(column) < index)
      throw new SluiceError("invalid", `${column} is given two new values. Choose one.`);
  }
  for (const column of Object.keys(replace)) sight.requireVisible(column, "replace a value in it");
  const texts = [...Object.values(set), ...Object.values(replace).map(({ to }) => to), ...Object.values(expression)];
  if (texts.some((text) => text?.includes(MASK)))
    throw new SluiceError(
      "invalid",
      `${MASK} stands for a masked value, and cannot replace a real one. Leave that column out.`,
    );
  const unseen = written.filter((column) => !sight.visible.has(column));
  return { filter, set, replace, expression, seenAt: asOf, unseen, readable: readableBy(sight, expression) };
}
