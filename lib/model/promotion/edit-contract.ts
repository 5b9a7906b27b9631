// Where a contract's text says a check's action, and the smallest edit that changes it and nothing else.
import { Document, isMap, isNode, isScalar, Scalar, visit, YAMLMap } from "yaml";
import { diffContracts } from "@/lib/model/contract/diff";
import { isOdcs } from "@/lib/model/contract/odcs/convert";
import { parseContract } from "@/lib/model/contract/parse";
import { type Rule, rulesOf, SHORTHAND_NAMES } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { readYaml } from "@/lib/model/contract/yaml";
import { isSluiceError } from "@/lib/model/errors";
import { formatList } from "@/lib/model/format";
import type { StrongerAction } from "./terms";
import { appendItem, nodeAt, pairIn, removeKey, replaceValue, rootOf, setWord } from "./yaml-edits";

export function ruleNamed(contract: Contract | undefined, name: string): Rule | undefined {
  return contract && rulesOf(contract).find((rule) => rule.name === name);
}

function parseOrNothing(text: string, table: string | undefined): Contract | undefined {
  try {
    return parseContract(text, { name: "contract", table }).contract;
  } catch (error) {
    if (isSluiceError(error)) return undefined;
    throw error;
  }
}

/** A column has one action for all its rules, so a rule that is to differ becomes an expectation of the same name. */
function moveOutOfColumn(text: string, rule: Rule, action: StrongerAction): string {
  const path = ["columns", rule.column ?? ""];
  const columnName = pairIn(nodeAt(text, ["columns"]), rule.column ?? "")?.key;
  const column = nodeAt(text, path);
  const keys = rule.test === "values" ? SHORTHAND_NAMES.filter((key) => rule[key] !== undefined) : [rule.test];
  const item = new YAMLMap();
  item.set("name", rule.name);
  item.set(rule.test === "unique" ? "unique" : "column", isScalar(columnName) ? columnName.value : "");
  if (rule.test !== "unique") item.items.push(...keys.flatMap((key) => pairIn(column, key) ?? []));
  item.set("action", action);
  visit(item, (_, node) => {
    if (isNode(node)) Object.assign(node, { comment: undefined, commentBefore: undefined, spaceBefore: false });
  });

  const root = rootOf(text);
  const quoting = isMap(root) && root.flow ? Scalar.QUOTE_DOUBLE : Scalar.PLAIN;
  function write(flow: boolean): string {
    const document = new Document(Object.assign(item, { flow }), { schema: "failsafe" });
    const options = {
      lineWidth: 0,
      verifyAliasOrder: false,
      defaultKeyType: quoting,
      defaultStringType: quoting,
    } as const;
    return document.toString(options).trimEnd();
  }
  const comments: string[] = [];
  for (const key of keys) {
    const removed = removeKey(text, path, key);
    text = removed.text;
    comments.push(...removed.comments);
  }
  return appendItem(text, "expectations", write, comments);
}

function* nativeEdits(text: string, contract: Contract, rule: Rule, action: StrongerAction): Generator<string> {
  const list = rule.test === "reconcile" ? "reconcile" : "expectations";
  const position = contract[list].findIndex(({ name }) => name === rule.name);
  if (position >= 0) yield setWord(text, [list, position], "action", action);
  else if (rule.test === "schema") yield setWord(text, ["schema"], rule.fault, action);
  else if (rule.test === "rowCount" || rule.test === "freshness") yield setWord(text, [rule.test], "action", action);
  else {
    yield setWord(text, ["columns", rule.column ?? ""], "action", action);
    yield moveOutOfColumn(text, rule, action);
  }
}

/** ODCS checks get their names in conversion, so the `severity` behind one is found by halving the candidates. */
function* odcsEdits(text: string, table: string | undefined, rule: Rule): Generator<string> {
  let suspects: unknown[] = [];
  visit(rootOf(text), {
    Pair(_, { key, value }) {
      // From the end, so that an edit does not move those still to be made.
      if (isScalar(key) && key.value === "severity" && !(isScalar(value) && value.value === ""))
        suspects.unshift(value);
    },
  });
  const raised = (values: unknown[]): string =>
    values.reduce<string>((edited, value) => replaceValue(edited, value, "error"), text);
  while (suspects.length > 1) {
    const half = suspects.splice(0, suspects.length >> 1);
    if (ruleNamed(parseOrNothing(raised(half), table), rule.name)?.action === "fail") suspects = half;
  }
  yield raised(suspects);
}

/** The text with the check's new action, or why Sluice cannot write that. */
export function editAction(
  text: string,
  table: string | undefined,
  check: string,
  action: StrongerAction,
): { text: string } | { refusal: string } {
  const { contract } = parseContract(text, { name: "contract", table });
  const rule = ruleNamed(contract, check);
  if (!rule) return { refusal: "the contract has no such check" };
  const inOdcs = isOdcs(readYaml(text, "contract").value);
  let refusal = inOdcs
    ? "it comes from no quality rule with a severity, and ODCS has no other place for an action"
    : "it is written with YAML anchors, merges or line endings that Sluice cannot edit safely";
  for (const edited of inOdcs ? odcsEdits(text, table, rule) : nativeEdits(text, contract, rule, action)) {
    const next = parseOrNothing(edited, table);
    if (!next || ruleNamed(next, check)?.action !== action) continue;
    if (diffContracts(contract, next).length === 1) return { text: edited };
    const actions = new Map(rulesOf(next).map(({ name, action }) => [name, action]));
    const others = rulesOf(contract).filter(({ name, action }) => name !== check && actions.get(name) !== action);
    if (others.length > 0)
      refusal = `the place that sets its action sets that of ${formatList(others.map(({ name }) => name))} too`;
  }
  return { refusal };
}
