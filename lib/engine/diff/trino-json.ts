// The JSON of a nested value on Trino, whose own cast refuses one that holds a zoned time, a UUID or bytes.
const REFUSED =
  /(\btime(\(\d+\))?|time zone|uuid|ipaddress|varbinary|\bchar\(\d+\)|to (second|month))[,)]|map\((?!varchar)/;
const FIELD = /^("(?:[^"]|"")*"|\w+) (?!with |day to |year to )(.+)$/s;

/** What stands between the outermost brackets of a type, parted at its own commas. */
function partsOf(type: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of type.slice(type.indexOf("(") + 1, -1).matchAll(/"[^"]*"|./gs)) {
    depth += Number(token === "(") - Number(token === ")");
    if (token === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}

/** Trino's cast gives all such fields the key "", and a reader of JSON keeps only the last. */
function hasUnnamedField(type: string): boolean {
  if (!/^(array|map|row)\(/.test(type)) return false;
  return partsOf(type).some((part) => {
    const fieldType = type.startsWith("row(") ? FIELD.exec(part)?.[2] : part;
    return fieldType === undefined || hasUnnamedField(fieldType);
  });
}

function asText(value: string, type: string): string {
  if (type === "varbinary") return `'\\x' || lower(to_hex(${value}))`;
  const inOneZone = /^timestamp.*zone$/.test(type) ? `at_timezone(${value}, 'UTC')` : value;
  return `rtrim(CAST(${inOneZone} AS varchar))`;
}

function rebuilt(value: string, type: string, depth: number): string {
  const [key, item] = [`key${depth}`, `item${depth}`];
  const json = (inner: string, innerType = ""): string => trinoJson(inner, innerType, depth + 1);
  const parts = partsOf(type);
  if (type.startsWith("array(")) return `transform(${value}, ${item} -> ${json(item, parts[0])})`;
  if (type.startsWith("map(")) {
    const [keyType = "", itemType] = parts;
    const values = `transform_values(${value}, (${key}, ${item}) -> ${json(item, itemType)})`;
    if (keyType.startsWith("varchar")) return values;
    return `transform_keys(${values}, (${key}, ${item}) -> ${asText(key, keyType)})`;
  }
  if (!type.startsWith("row(")) return asText(value, type);
  const fields = parts.map((part, index) => {
    const [, name = `field${index}`, fieldType = part] = FIELD.exec(part) ?? [];
    return { declared: `${name} json`, value: json(`${value}[${index + 1}]`, fieldType) };
  });
  const row = `CAST(ROW(${fields.map((field) => field.value)}) AS ROW(${fields.map((field) => field.declared)}))`;
  return `CASE WHEN ${value} IS NOT NULL THEN ${row} END`;
}

export function trinoJson(value: string, type: string, depth = 0): string {
  const castsWell = !REFUSED.test(`${type})`) && !hasUnnamedField(type);
  return `CAST(${castsWell ? value : rebuilt(value, type, depth)} AS json)`;
}
