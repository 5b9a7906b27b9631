import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

/** File names and messages come from users' files, and a control character in one could drive the terminal. */
export function plain(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** Colours text for stdout, when that is a terminal that wants colour. */
export function styled(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Breaks text between words to fit the terminal beside a margin. A log keeps whole lines, for searching. */
export function wrapped(text: string, margin = 0): string[] {
  const width = process.stdout.isTTY ? process.stdout.columns - margin : 0;
  return (width >= 20 && text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "gu"))) || [text];
}

export function printProgress(text: string): void {
  console.error(plain(text));
}

export function printProblem(text: string): void {
  console.error(`sluice: ${plain(text)}`);
}
