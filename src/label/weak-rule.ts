import type { LabelledPage, LabelledThing } from '../../schemas/groups.js';
import type { Value } from '../../schemas/value.js';
import { TITLE } from '../core/document.js';
import { valuesAgree } from '../core/agreement.js';
import { PRECISION } from '../core/time.js';
import { at } from '../core/lists.js';
import { byIdentity } from '../core/memo.js';

/** An article says what a thing is to its subject soon after it brings it up. */
const MOST_MAINS = 8;

/** "The 1950s" agrees with a birth in 1952, but does not state it. */
export function states(mention: Value, stated: Value): boolean {
  const vague =
    mention.type === 'time' &&
    stated.type === 'time' &&
    mention.precision < Math.min(PRECISION.year, stated.precision);
  return !vague && valuesAgree(mention, stated);
}

const sentencesOf = byIdentity(
  ({ mentions }: LabelledThing) => new Set(mentions.map(({ sentence }) => sentence)),
);

/**
 * The weak distant-supervision rule of Yuan et al.: a sentence that mentions a statement's subject and value is a main
 * sentence, and others may supplement it. An article often leaves its own subject unsaid ("Members included …"), so
 * that counts as mentioned everywhere. A sentence that lost words to a template is neither for nor against.
 */
export function mainSentences(page: LabelledPage, subject: number, value: number): number[] {
  const [few, many] = [subject, value]
    .filter((thing) => thing !== page.subject)
    .map((thing) => sentencesOf(at(page.things, thing)))
    .sort((a, b) => a.size - b.size);
  const mains: number[] = [];
  for (const sentence of few ?? []) {
    if (sentence !== TITLE && (many?.has(sentence) ?? true) && !at(page.sentences, sentence).incomplete)
      mains.push(sentence);
    if (mains.length === MOST_MAINS) break;
  }
  return mains;
}
