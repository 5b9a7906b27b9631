/** A form's fields without the empty ones, which for a secret means "keep it". */
export function filled(fields: FormData): Record<string, FormDataEntryValue> {
  return Object.fromEntries([...fields].filter(([, value]) => value !== ""));
}
