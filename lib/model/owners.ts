import { normaliseName } from "./names";

/** When an owner that a rule gave counts as stated: after none, and before any contract, import or edit. */
export const BY_RULE = 1;

export interface OwnerRule {
  schema: string;
  team: string;
}

/** A schema as people write it, such as `Sales.*` or `s3://landing/`, in the spelling that names have. */
export function normaliseSchema(typed: string): string {
  return normaliseName(typed.trim().replace(/[./]+[*%]*$/, ""));
}

/** The rule with the longest schema that the name lies under. `sales` covers `sales.raw.orders`, and not `sales_eu.orders`. */
export function ruleFor<Rule extends OwnerRule>(rules: readonly Rule[], name: string): Rule | undefined {
  let best: Rule | undefined;
  for (const rule of rules) {
    const next = name[rule.schema.length];
    const covers = (next === "." || next === "/") && name.startsWith(rule.schema);
    if (covers && rule.schema.length > (best?.schema.length ?? 0)) best = rule;
  }
  return best;
}

export function ownershipByRule(rules: readonly OwnerRule[], name: string): { owner: string | null; ownerAt: number } {
  const rule = ruleFor(rules, name);
  return rule ? { owner: rule.team, ownerAt: BY_RULE } : { owner: null, ownerAt: 0 };
}
