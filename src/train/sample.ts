import type { LabelledPage } from '../../schemas/groups.js';
import { valueKey } from '../core/identity.js';
import { groupBy, sum } from '../core/lists.js';
import { hashText, type Random } from '../core/random.js';

const HELD_OUT_ONE_IN = 10;

/** By its id, and for good: no round ever trains on a page that another round is judged on. */
export const isHeldOutSubject = (id: string): boolean => hashText(id) % HELD_OUT_ONE_IN === 0;

export function isHeldOut({ subject, title, things }: LabelledPage): boolean {
  const { value } = things[subject ?? 0] ?? {};
  return isHeldOutSubject((subject === undefined && title) || (value ? valueKey(value) : ''));
}

export const isJudged = ({ labels, annotated, rejected }: LabelledPage): boolean =>
  labels.length > 0 || (annotated ?? rejected) !== undefined;

/** Those that fit into so many characters, and at least one. */
export function withinBudget(pages: readonly LabelledPage[], characters: number): LabelledPage[] {
  return pages.filter(
    ({ sentences }, i) => (characters -= sum(sentences.map(({ text }) => text.length))) >= 0 || !i,
  );
}

/** A round may have time for only some pages. Reviewed ones come first, and then each property has its turn. */
export function inOrderOfWorth(pages: readonly LabelledPage[], random: Random): LabelledPage[] {
  const shuffled = random.shuffled(pages);
  const isReviewed = ({ labels, rejected }: LabelledPage): boolean =>
    !!rejected || labels.some(({ reviewed }) => reviewed);
  const turns = new Map(shuffled.map((page, turn) => [page, isReviewed(page) ? -1 : turn]));
  const uses = shuffled.flatMap((page) =>
    [...new Set(page.labels.map(({ property }) => property))].map((id) => ({ id, page })),
  );
  for (const same of groupBy(uses, ({ id }) => id).values())
    same.forEach(({ page }, turn) => turns.set(page, Math.min(turn, turns.get(page)!)));
  return shuffled.sort((a, b) => turns.get(a)! - turns.get(b)!);
}
