/** A node that stays in the graph. */
export interface NodeUpdate<Before, After = Before> {
  before: Before;
  after: After;
}

/** For plain JSON, at a fraction of the cost of `isDeepStrictEqual`. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => same(item, b[index]));
  const [left, right] = [a as Record<string, unknown>, b as Record<string, unknown>];
  for (const key in left) if (!same(left[key], right[key])) return false;
  for (const key in right) if (!(key in left)) return false;
  return true;
}

/** The new state of those nodes in which any of the properties has changed. */
export function changed<Before, After>(
  nodes: NodeUpdate<Before, After>[],
  properties: readonly (keyof Before & keyof After)[],
): After[] {
  return nodes
    .filter(({ before, after }) => properties.some((name) => !same(before[name], after[name])))
    .map(({ after }) => after);
}

/** A node's id, and its properties that change. */
export type Patch<Node> = { id: string } & Partial<Node>;

/** What has changed, of each node that has. */
export function patchesOf<After extends { id: string }>(nodes: NodeUpdate<object, After>[]): Patch<After>[] {
  return nodes.flatMap(({ before, after }) => {
    let patch: Patch<After> | undefined;
    for (const name in after) {
      if (same((before as Partial<After>)[name], after[name])) continue;
      patch ??= { id: after.id } as Patch<After>;
      Object.assign(patch, { [name]: after[name] });
    }
    return patch ?? [];
  });
}
