import { normaliseName } from "@/lib/model/names";

/** dbt makes these during a build, and drops them again. */
export const DEFAULT_EXCLUDE = ["*__dbt_tmp*", "*__dbt_backup"];

/** `*` stands for any text. It is matched piece by piece, since a regular expression could take very long. */
function fits(name: string, [first = "", ...rest]: string[]): boolean {
  const last = rest.at(-1);
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let from = first.length;
  for (const piece of rest.slice(0, -1)) {
    const at = name.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return name.slice(from).endsWith(last);
}

/** Without an `include` every table is in. A pattern may begin with the schema's name, as people copy it from SQL. */
export function tableFilter(schema: string, include: string[], exclude: string[]): (table: string) => boolean {
  const whole = normaliseName(schema);
  const prefixes = [`${whole}.`, `${whole.slice(whole.indexOf(".") + 1)}.`];
  function matcher(patterns: string[]): (name: string) => boolean {
    const all = patterns.map(normaliseName).map((pattern) => {
      const prefix = prefixes.find((each) => pattern.startsWith(each)) ?? "";
      return pattern.slice(prefix.length).split("*");
    });
    return (name) => all.some((pieces) => fits(name, pieces));
  }
  const [isIncluded, isExcluded] = [matcher(include), matcher(exclude)];
  return (table) => {
    const name = normaliseName(table);
    return (include.length === 0 || isIncluded(name)) && !isExcluded(name);
  };
}
