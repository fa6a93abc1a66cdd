import type { Entity } from '../../schemas/entity.js';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];

/** The words by which a title tells its item from namesakes: "Norwick (Dale)", "Norwick, Dale". */
function qualifierOf({ title = '' }: Entity): string[] {
  const start = title.search(/ \(|, /);
  return start < 0 ? [] : wordsOf(title.slice(start));
}

/**
 * The one item of several whose title's qualifier stands in the sentences that use the name. Statements would settle
 * more, but a subject's own would then choose the values that they go on to label.
 */
export function settleByContext(items: readonly Entity[], sentences: readonly string[]): Entity | undefined {
  const context = new Set(sentences.flatMap(wordsOf));
  const [item, rival] = items.filter((namesake) => {
    const qualifier = qualifierOf(namesake);
    return qualifier.length > 0 && qualifier.every((word) => context.has(word));
  });
  return rival ? undefined : item;
}
