import type { Label, LabelledPage } from '../../schemas/groups.js';
import { valueKey } from '../core/identity.js';
import { at, groupBy, sum } from '../core/lists.js';
import { hashText, type Random } from '../core/random.js';
import { isReviewed } from '../core/reviewed.js';

const HELD_OUT_ONE_IN = 10;
/** In characters, which take about a minute to read. */
const ANCHOR_BUDGET = 1_000_000;

/** By its id, and for good: no round ever trains on a page that another round is judged on. */
export const isHeldOutSubject = (id: string): boolean => hashText(id) % HELD_OUT_ONE_IN === 0;

/** A verdict teaches whoever its subject is, so its page leaves the gate for as long as it stands. */
export function isHeldOut(page: LabelledPage): boolean {
  if (isReviewed(page)) return false;
  const { subject, title, things } = page;
  const { value } = things[subject ?? 0] ?? {};
  return isHeldOutSubject((subject === undefined && title) || (value ? valueKey(value) : ''));
}

export const isJudged = ({ labels, annotated, rejected }: LabelledPage): boolean =>
  labels.length > 0 || (annotated ?? rejected) !== undefined;

export const isAnchor = ({ annotated }: LabelledPage): boolean => annotated?.length === 0;

/** A page whose dropped labels are neither for nor against. Nor do they show that their subjects have no other value. */
export function withoutLabels(page: LabelledPage, dropped: readonly Label[]): LabelledPage {
  const things = [...page.things];
  for (const { subject, property } of dropped) {
    const thing = at(things, subject);
    things[subject] = { ...thing, stated: { ...thing.stated, [property]: 0 } };
  }
  const labels = page.labels.filter((label) => !dropped.includes(label));
  return { ...page, things, labels, unstated: [...(page.unstated ?? []), ...dropped] };
}

/** Those that fit into so many characters, and at least one. */
export function withinBudget(pages: readonly LabelledPage[], characters: number): LabelledPage[] {
  return pages.filter(
    ({ sentences }, i) => (characters -= sum(sentences.map(({ text }) => text.length))) >= 0 || !i,
  );
}

/** A round may have time for only some pages. Reviewed ones come first, and then each property has its turn. */
export function inOrderOfWorth(pages: readonly LabelledPage[], random: Random): LabelledPage[] {
  const shuffled = random.shuffled(pages);
  const turns = new Map(shuffled.map((page, turn) => [page, isReviewed(page) ? -1 : turn]));
  const uses = shuffled.flatMap((page) =>
    [...new Set(page.labels.map(({ property }) => property))].map((id) => ({ id, page })),
  );
  for (const same of groupBy(uses, ({ id }) => id).values())
    same.forEach(({ page }, turn) => turns.set(page, Math.min(turn, turns.get(page)!)));
  return shuffled.sort((a, b) => turns.get(a)! - turns.get(b)!);
}

/**
 * What a round trains on, in that order. A few rejections alone would teach that their property is never stated, so
 * unlabelled pages follow as anchors. As pages annotated for no property they are read whole, and hold the model still.
 */
export function trainingPages(sample: readonly LabelledPage[], random: Random): LabelledPage[] {
  const open = sample.filter((page) => !isHeldOut(page));
  const judged = inOrderOfWorth(open.filter(isJudged), random);
  if (!judged.some(isReviewed)) return judged;
  const anchors = random.shuffled(open.filter((page) => !isJudged(page)));
  return [...judged, ...withinBudget(anchors, ANCHOR_BUDGET).map((page) => ({ ...page, annotated: [] }))];
}
