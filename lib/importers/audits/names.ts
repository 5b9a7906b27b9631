import { fitName } from "@/lib/importers/foreign-text";
import { compareText, groupBy } from "@/lib/model/collections";
import type { CheckResult } from "@/lib/model/report";

export interface DefinedCheck {
  check: CheckResult;
  /** The rule as it is configured. It is only compared, never stored. */
  definition: string;
}

/** Numbers the checks that share a name by their definitions, since tools list results in no fixed order. */
export function numberNamesakes(defined: DefinedCheck[]): CheckResult[] {
  return [...groupBy(defined, ({ check }) => check.name).values()].flatMap((same) =>
    same
      .sort((a, b) => compareText(a.definition, b.definition))
      .map(({ check }, index) => ({
        ...check,
        name: fitName(index === 0 ? check.name : `${check.name} #${index + 1}`),
      })),
  );
}
