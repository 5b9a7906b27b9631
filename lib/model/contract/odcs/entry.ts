import type * as z from "zod";
import { type Fault, suggest } from "@/lib/model/contract/faults";
import { Flag } from "@/lib/model/contract/values";
import { LIMITS } from "@/lib/model/limits";

/**
 * A place in an ODCS document. Real files stray from the standard's schema, so a value of the wrong shape reads as
 * absent and is listed as unenforced, and the rest still runs.
 */
export class Entry {
  constructor(
    readonly value: unknown,
    readonly unenforced: Fault[] = [],
    readonly path: PropertyKey[] = [],
  ) {}

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get isMap(): boolean {
    return typeof this.value === "object" && this.isSet && !Array.isArray(this.value);
  }

  get keys(): string[] {
    return this.isMap ? Object.keys(this.value as object) : [];
  }

  private get label(): string {
    return String(this.path.findLast((step) => typeof step === "string"));
  }

  /** Lists this place as unenforced. */
  skip(message: string): undefined {
    this.unenforced.push({ path: this.path, message });
  }

  get(key: string): Entry {
    const value =
      this.isMap && Object.hasOwn(this.value as object, key) ? Reflect.get(this.value as object, key) : undefined;
    return new Entry(value, this.unenforced, [...this.path, key]);
  }

  /** One value alone is a list of one. */
  items(): Entry[] {
    if (!Array.isArray(this.value)) return this.isSet ? [this] : [];
    return this.value.map((item, index) => new Entry(item, this.unenforced, [...this.path, index]));
  }

  text(): string | undefined {
    if (!this.isSet) return undefined;
    return typeof this.value === "object" ? this.skip(`${this.label} is not a single value`) : String(this.value);
  }

  /** For words whose case and padding mean nothing. */
  word(): string {
    return this.text()?.trim().toLowerCase() ?? "";
  }

  texts(): string[] {
    return this.items().flatMap((item) => item.text() ?? []);
  }

  prose(): string | undefined {
    return typeof this.value === "string" ? this.value.trim().slice(0, LIMITS.textLength) || undefined : undefined;
  }

  flag(): boolean {
    return this.isSet && (Flag.safeParse(this.value).data ?? this.skip(`${this.label} is not true or false`) ?? false);
  }

  /** Gives back what was made from this place, if the native contract takes it. */
  accept<Made>(schema: z.ZodType, made: Made): Made | undefined {
    const issue = schema.safeParse(made, { jitless: true }).error?.issues[0];
    return issue ? this.skip(`${this.label} cannot be used: ${issue.message}`) : made;
  }

  skipUnknownKeys(known: string[]): void {
    for (const key of this.keys.filter((key) => !known.includes(key))) {
      const hint = suggest(key, known);
      const isNear =
        hint.includes("Did you mean") && hint.slice(15, 17).toLowerCase() === key.slice(0, 2).toLowerCase();
      this.get(key).skip(`"${key}" is not an ODCS key here.${isNear ? hint : ""}`);
    }
  }
}
