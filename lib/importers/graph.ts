/**
 * The nearest nodes that are not passed through, such as the tables behind a chain of views.
 * `through` gives the next nodes for one that is, and undefined for one that ends the walk.
 */
export function walkThrough(start: string[], through: (node: string) => string[] | undefined): string[] {
  const ends: string[] = [];
  const seen = new Set(start);
  for (const node of seen) {
    const next = through(node);
    if (next) for (const further of next) seen.add(further);
    else ends.push(node);
  }
  return ends;
}
