// Whether a column is likely to hold personal data. A wrong yes only masks a column, so doubt counts as yes.
import { sumBy } from "./collections";

export type PersonalKind =
  | "email addresses"
  | "phone numbers"
  | "names"
  | "addresses"
  | "IP addresses"
  | "card or account numbers"
  | "birth dates"
  | "identity numbers"
  | "secrets";

const PEOPLE =
  "customer|client|user|member|patient|employee|person|contact|owner|author|manager|agent|buyer|seller|recipient|sender|driver|student|guest|assignee|rep|holder|cardholder|passenger|doctor";
const THINGS =
  /\b(product|item|sku|category|brand|city|country|state|region|company|department|store|file|table|event|plan|type|status|segment|method|mode|title|colou?r|team|channel)\b/;

/** Against the column's name as lower-case words. */
const BY_NAME: [PersonalKind, RegExp][] = [
  ["email addresses", /e ?mail|\bmail\b/],
  ["phone numbers", /phone|\b(mobile|tel|fax|msisdn|telefon\w*)\b/],
  ["IP addresses", /\bip(v[46]|addr\w*)?\b/],
  ["addresses", /add?ress|\b(addr|street|strasse|zip ?(code)?|post(al)? ?code|plz|lat(itude)?|lon(gitude)?|lng)\b/],
  ["card or account numbers", /\b(iban|pan|cvv|cvc|card$|credit ?card|(card|cc|account) ?(number|num|no))\b/],
  ["birth dates", /birth|\b(dob|born|bday)\b/],
  ["identity numbers", /\b(ssn|nino|passport|social security|(national|tax) id|licen[cs]e (number|no|plate))\b/],
  ["secrets", /password|\b(passwd|secret|token|api key)\b/],
  [
    "names",
    new RegExp(
      String.raw`^names?$|\b(first|last|full|given|family|middle|maiden|nick|sur|fore|vor|nach|display|billing|shipping|f|l|${PEOPLE}) ?name\b|(^| )(${PEOPLE})$| by$`,
    ),
  ],
];

const EMAIL = /[^\s@]@[^\s@]+\.\p{L}{2}/u;
const PHONE =
  /^(\+\d[\d ()./-]{7,18}|\(\d{2,5}\)[\d -]{6,12}|\d{3}[-. ]\d{3}[-.]\d{4}|\d{3} \d{3} \d{4}|0\d{9,10}|0\d{1,4}[ /-](?!\d\d?[/-]\d{4})[\d -]{6,12})$/;
const IP = /^((\d{1,3}\.){3}\d{1,3}|([\da-f]{1,4}:){7}[\da-f]{1,4}|[\da-f:]*::[\da-f:]+)$/i;
const STREET =
  /^\d+\w?,? .*\b(st|street|rd|road|ave|avenue|lane|ln|drive|dr|blvd|way|court|place|rue|calle)\b|(straße|strasse|str\.|weg|platz|straat) \d/i;
const FULL_NAME =
  /^\p{Lu}[\p{Ll}'’-][\p{L}'’-]*,?( (\p{Lu}\.|van|von|de|der|da|al|bin))*( \p{Lu}[\p{Ll}'’][\p{L}'’-]*){1,2}$/u;
const GIVEN_NAME =
  /^(ada|ahmed|alex|ali|alice|ana|ann|anna|ben|bob|carlos|carol|chris|dan|daniel|dave|david|emily|emma|eve|fatima|hans|james|jane|jean|john|jos[eé]|juan|laura|li|linda|lisa|maria|mark|mary|michael|mike|mohammed|olivia|paul|peter|priya|robert|sam|sara|sarah|sofia|thomas|tom|wei)\b/i;

function isCardNumber(value: string): boolean {
  const digits = value.replace(/[ -]/g, "");
  if (!/^[2-6]\d{12,18}$/.test(digits)) return /^[A-Z]{2}\d\d[A-Z\d]{11,30}$/.test(value.replaceAll(" ", ""));
  const luhn = [...digits].reverse().map((digit, index) => Number(digit) * (1 + (index % 2)));
  return sumBy(luhn, (each) => (each > 9 ? each - 9 : each)) % 10 === 0;
}

/** With the share of values that must match. One email in a column of notes is enough. */
const BY_VALUE: [PersonalKind, (value: string) => boolean, number][] = [
  ["email addresses", (value) => EMAIL.test(value), 0],
  ["IP addresses", (value) => IP.test(value), 0.2],
  ["identity numbers", (value) => /^\d{3}-\d\d-\d{4}$/.test(value), 0.2],
  ["phone numbers", (value) => PHONE.test(value) && !/^\+\d+\.\d+$/.test(value), 0.3],
  ["card or account numbers", isCardNumber, 0.5],
  ["addresses", (value) => STREET.test(value), 0.3],
];

export function wordsOfName(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

function holds(values: string[], test: (value: string) => boolean, share: number): boolean {
  return values.filter((value) => test(value.trim())).length > values.length * share;
}

export function personalKindOfValues(values: string[]): PersonalKind | undefined {
  return BY_VALUE.find(([, test, share]) => holds(values, test, share))?.[0];
}

export function personalKindOf(name: string, values: string[]): PersonalKind | undefined {
  const words = wordsOfName(name);
  const looksLikeNames =
    holds(values, (value) => FULL_NAME.test(value), 0.7) || holds(values, (value) => GIVEN_NAME.test(value), 0.25);
  return (
    personalKindOfValues(values) ??
    BY_NAME.find(([, pattern]) => pattern.test(words))?.[0] ??
    (looksLikeNames && !THINGS.test(words) ? "names" : undefined)
  );
}
