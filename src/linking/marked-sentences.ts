import type { Sentence } from '../../schemas/prose.js';
import type { PageRef } from '../../schemas/version.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import { findQuantities } from '../text/quantities.js';
import { findTimes } from '../text/times.js';
import { gapsBetween, splitWords, type Word } from '../text/words.js';
import { bareTitle, itemValue, localValue, type LinkedSentence, type Mention } from './linked-page.js';
import { lookUpLinks } from './lookup.js';
import type { PageLink } from './page-names.js';
import { findPlainMentions, type NameContext } from './plain-mentions.js';
import { possibleNames } from './proper-names.js';

/** A sentence whose links and dates are found, with the words that are left between them. */
export interface MarkedSentence extends LinkedSentence {
  links: PageLink[];
  gaps: Word[][];
}

type Target = Sentence['links'][number];
type Resolve = (target: Target, text: string) => Omit<PageLink, 'text'>;

export async function resolveTargets(
  page: PageRef,
  targets: Pick<Target, 'id' | 'title'>[],
  kb: KnowledgeBase,
  subjectAsOf: string | undefined,
): Promise<Resolve> {
  const [own, ...linked] = targets;
  const byTitle = await lookUpLinks(kb, new Set(linked.flatMap(({ title }) => title ?? [])));
  const ownId = own?.id ?? (await kb.itemsByTitle(own?.title ? [own.title] : [])).get(own?.title ?? '');
  const byId = new Map([
    ...(await kb.entities(new Set(linked.flatMap(({ id }) => id ?? [])))),
    ...(await kb.subjects(ownId ? [ownId] : [], subjectAsOf)),
  ]);
  return ({ id, title }, text) => {
    const isOwn = title !== undefined && title === own?.title;
    const itemId = isOwn ? ownId : id;
    const item = itemId ? byId.get(itemId) : isOwn ? undefined : byTitle.get(title ?? '');
    if (item) return { value: itemValue(item), item };
    // An item's label must not depend on the page, or the graph would depend on which page came last.
    if (itemId) return { value: { type: 'entity', id: itemId, label: itemId } };
    return { value: localValue(page, bareTitle(title ?? text)) };
  };
}

export function markSentence(
  { text, section, incomplete, links: targets }: Sentence,
  resolve: Resolve,
): MarkedSentence {
  const times = findTimes(text);
  // A date keeps a link that lies within it (the year of an election); a longer link keeps its date.
  const dated = new Uint8Array(text.length);
  for (const { start, end } of times) dated.fill(1, start, end);
  const linked = targets
    .filter(({ start, end }) => dated.subarray(start, end).includes(0))
    .map((target) => {
      const linkText = text.slice(target.start, target.end);
      return { start: target.start, end: target.end, text: linkText, ...resolve(target, linkText) };
    });
  const mentions = withoutOverlaps(text, [...linked, ...times]);
  const gaps = gapsBetween(mentions, text.length).map((gap) => splitWords(text, gap));
  return { text, section, incomplete, mentions, links: linked, gaps };
}

export function completeSentence(
  { text, section, incomplete, mentions, gaps }: MarkedSentence,
  context: NameContext,
): LinkedSentence {
  const plain = gaps.flatMap((words) => findPlainMentions(text, words, context));
  return {
    text,
    section,
    incomplete,
    mentions: withoutOverlaps(text, [...mentions, ...plain, ...findQuantities(text)]),
  };
}

/** In text order. Of mentions that overlap, the one listed first stays. */
export function withoutOverlaps(text: string, mentions: Mention[]): Mention[] {
  const taken = new Uint8Array(text.length);
  return mentions
    .filter(
      ({ start, end }) => start < end && !taken.subarray(start, end).includes(1) && taken.fill(1, start, end),
    )
    .map(({ start, end, value }) => ({ start, end, value }))
    .sort((a, b) => a.start - b.start);
}

export function unknownNames(sentences: MarkedSentence[], known: ReadonlyMap<string, unknown>): Set<string> {
  const names = sentences.flatMap(({ text, gaps }) =>
    gaps.flatMap(possibleNames).flatMap(({ start, end }) => {
      const name = text.slice(start, end);
      const mayBeCommonWord = start === 0 && /^\p{L}+$/u.test(name);
      return known.has(name) || mayBeCommonWord ? [] : [name];
    }),
  );
  return new Set(names);
}
