const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|(NaN|-?Infinity)/g;

/** Python's `json.dump` writes NaN and Infinity bare. For formats that keep no measured value, null does as well. */
export function nullifyNonFinite(text: string): string {
  return text.replace(STRING_OR_NON_FINITE, (token, nonFinite) => (nonFinite ? "null".padEnd(token.length) : token));
}
