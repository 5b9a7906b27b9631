import type { Dialect } from "@/lib/engine/plan";
import { SluiceError } from "@/lib/model/errors";
import type { WarehouseColumn } from "./warehouse";

const PART = /"((?:[^"]|"")+)"|`((?:[^`]|``)+)`|([^."`]+)/y;

/** `silver.orders` or `"a.b".Orders` as its parts. Case is kept, and quotes are needed only around a dot. */
export function partsOfName(name: string): string[] {
  const parts: string[] = [];
  for (let at = 0; at <= name.length; at = PART.lastIndex + 1) {
    PART.lastIndex = at;
    const [whole, quoted, ticked, bare = ""] = PART.exec(name) ?? [];
    if (!whole || (name[PART.lastIndex] ?? ".") !== ".")
      throw new SluiceError("invalid", `${name} is not a table's name, like silver.orders.`);
    parts.push(quoted?.replaceAll('""', '"') ?? ticked?.replaceAll("``", "`") ?? bare.trim());
  }
  return parts;
}

export function quoteTable({ quoteName }: Dialect, name: string): string {
  return partsOfName(name).map(quoteName).join(".");
}

/** The spaces that fill a char(n) are no part of its value. */
export function unpadded({ quoteName, asText }: Dialect, { name, storage }: WarehouseColumn): string {
  return /^char(acter)?\(/.test(storage) ? `rtrim(${asText(quoteName(name))})` : quoteName(name);
}
