/** A node that stays in the graph. */
export interface Kept<Before, After = Before> {
  before: Before;
  after: After;
}

export function sameItems(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** The new state of those nodes in which any of the properties has changed. */
export function changed<Before, After>(
  nodes: Kept<Before, After>[],
  properties: readonly (keyof Before & keyof After)[],
): After[] {
  const same = (a: unknown, b: unknown): boolean =>
    Array.isArray(a) && Array.isArray(b) ? sameItems(a, b) : a === b;
  return nodes
    .filter(({ before, after }) => properties.some((name) => !same(before[name], after[name])))
    .map(({ after }) => after);
}
