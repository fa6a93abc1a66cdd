import type { Label, LabelledPage } from '../../../schemas/groups.js';
import { isLocal } from '../../core/identity.js';
import { at } from '../../core/lists.js';
import type { Random } from '../../core/random.js';
import { mainSentences } from '../../label/weak-rule.js';

/** The page as a knowledge base would label it that had this share of its item values swapped for other items of the page. */
export function withSwaps(page: LabelledPage, share: number, random: Random): LabelledPage {
  const isItem = (thing: number): boolean => {
    const { value } = at(page.things, thing);
    return value.type === 'entity' && !isLocal(value.id);
  };
  const items = [...page.things.keys()].filter(isItem);
  const taken = new Set(page.labels.map(({ subject, value }) => `${subject} ${value}`));
  const swapped = (label: Label): Label => {
    const { subject } = label;
    const isFree = (thing: number): boolean => thing !== subject && !taken.has(`${subject} ${thing}`);
    const value = random
      .shuffled(items)
      .find((one) => isFree(one) && mainSentences(page, subject, one).length);
    if (value === undefined) return label;
    taken.add(`${subject} ${value}`);
    const qualifiers = label.qualifiers.filter(({ thing }) => thing !== value);
    return { ...label, value, mains: mainSentences(page, subject, value), qualifiers };
  };
  const labels = page.labels.map((label) =>
    isItem(label.value) && random.chance(share) ? swapped(label) : label,
  );
  return { ...page, labels };
}
