import type { Sentence } from '../../schemas/prose.js';
import type { PageRef } from '../../schemas/version.js';
import { at } from '../lists.js';
import { byIdentity } from '../memo.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import {
  bareTitle,
  isSameEntity,
  itemValue,
  localValue,
  type LinkedSentence,
  type Mention,
} from './linked-page.js';
import { lookUpLinks } from './lookup.js';
import type { PageLink } from './page-names.js';
import { findPlainMentions, type NameContext } from './plain-mentions.js';
import { possibleNames } from './proper-names.js';
import { scanOf, withoutOverlaps, type Scan } from './scan.js';

/** A sentence whose links and dates are found. */
export interface MarkedSentence extends LinkedSentence {
  links: PageLink[];
  scan: Scan;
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

const bare = ({ start, end, value }: Mention): Mention => ({ start, end, value });

/** An unchanged sentence has the same list of links in each revision, even where that is empty. */
const lastMarked = new WeakMap<
  Sentence['links'],
  { resolved: ReturnType<Resolve>[]; marked: MarkedSentence }
>();

/** Gives the object that it gave before, unless the sentence or what it links to has changed. */
export function markSentence(sentence: Sentence, resolve: Resolve): MarkedSentence {
  const { text, section, incomplete, links } = sentence;
  const resolved = links.map((target) => resolve(target, text.slice(target.start, target.end)));
  const last = lastMarked.get(links);
  const isSame =
    last?.marked.text === text &&
    last.marked.section === section &&
    last.marked.incomplete === incomplete &&
    last.resolved.every(
      ({ value, item }, i) => item === at(resolved, i).item && isSameEntity(value, at(resolved, i).value),
    );
  if (isSame) return last.marked;
  const marked = withLinks(sentence, resolved);
  lastMarked.set(links, { resolved, marked });
  return marked;
}

function withLinks(
  { text: given, section, incomplete, links: targets }: Sentence,
  resolved: ReturnType<Resolve>[],
): MarkedSentence {
  const scan = scanOf(
    given,
    targets.map(({ start, end }) => [start, end]),
  );
  const { text } = scan;
  const links = targets
    .map(({ start, end }, i) => ({ start, end, text: text.slice(start, end), ...at(resolved, i) }))
    .filter((_, i) => scan.standing[i]);
  const mentions = withoutOverlaps<Mention>(text, [...links, ...scan.times]).map(bare);
  return { text, section, incomplete, mentions, links, scan };
}

export function completeSentence(
  { text, section, incomplete, mentions, scan }: MarkedSentence,
  context: NameContext,
): LinkedSentence {
  const plain = scan.gaps.flatMap((words) => findPlainMentions(text, words, context));
  return {
    text,
    section,
    incomplete,
    mentions: withoutOverlaps(text, [...mentions, ...plain, ...scan.quantities]).map(bare),
  };
}

const lowerCaseWords = byIdentity(({ gaps }: Scan) =>
  gaps.flat().flatMap(({ text }) => (text === text.toLowerCase() ? text : [])),
);

/** The words that a page writes in lower case. */
export function commonWordsOf(sentences: readonly MarkedSentence[]): Set<string> {
  const words = new Set<string>();
  for (const { scan } of sentences) for (const word of lowerCaseWords(scan)) words.add(word);
  return words;
}

const namesIn = byIdentity(({ text, gaps }: Scan) =>
  gaps.flatMap(possibleNames).flatMap(({ start, end }) => {
    const name = text.slice(start, end);
    const mayBeCommonWord = start === 0 && /^\p{L}+$/u.test(name);
    return mayBeCommonWord ? [] : [name];
  }),
);

export function unknownNames(sentences: MarkedSentence[], known: ReadonlyMap<string, unknown>): Set<string> {
  const names = new Set<string>();
  for (const { scan } of sentences) for (const name of namesIn(scan)) if (!known.has(name)) names.add(name);
  return names;
}
