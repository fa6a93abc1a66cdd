import type { Entity } from '../../schemas/entity.js';
import type { Prose, Sentence } from '../../schemas/prose.js';
import type { PageRef } from '../../schemas/version.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import { findQuantities } from '../text/quantities.js';
import { findTimes } from '../text/times.js';
import { normalizeTitle } from '../text/wikitext/links.js';
import { gapsBetween, splitWords, type Word } from '../text/words.js';
import { guessSubject, withoutStrayAnaphors } from './guessed-subject.js';
import { bareTitle, itemValue, localValue } from './linked-page.js';
import type { LinkedPage, LinkedSentence, Mention, NamedEntity } from './linked-page.js';
import { lookUpLinks, lookUpNames } from './lookup.js';
import { linkedNames, type PageLink } from './page-names.js';
import { findPlainMentions, Gazetteer, type NameContext } from './plain-mentions.js';
import { possibleNames } from './proper-names.js';
import { subjectNames } from './subject-names.js';

/** A sentence whose links and dates are found, with the words that are left between them. */
interface MarkedSentence extends LinkedSentence {
  links: PageLink[];
  gaps: Word[][];
}

type Target = Sentence['links'][number];
type Resolve = (target: Target, text: string) => Omit<PageLink, 'text'>;

/** Finds every mention of an entity, a time or a quantity in a page's prose. */
export async function linkPage(page: PageRef, prose: Prose, kb: KnowledgeBase): Promise<LinkedPage> {
  const ownTarget = {
    id: prose.subject,
    title: prose.format === 'wikitext' ? page.title && normalizeTitle(page.title) : undefined,
  };
  const resolve = await resolveTargets(
    page,
    [ownTarget, ...prose.sentences.flatMap(({ links }) => links)],
    kb,
    prose.subjectAsOf,
  );
  const marked = prose.sentences.map((sentence) => markSentence(sentence, resolve));
  const links = marked.flatMap((sentence) => sentence.links);
  const commonWords = new Set(marked.flatMap(({ gaps }) => gaps.flat().map(({ text }) => text)));
  const onPage = linkedNames(links, commonWords);
  // A wiki's budget can't pay for asking after every capitalised word, and its links name what matters.
  const elsewhere = await lookUpNames(
    kb,
    unknownNames(marked, onPage),
    prose.format === 'text' ? kb : kb.offline,
  );
  const entities = new Map<string, Entity>();
  for (const item of [...links.map(({ item }) => item), ...elsewhere.values()]) {
    if (item) entities.set(item.id, item);
  }

  const mentionsWith = (ownNames: [string, NamedEntity][]): LinkedSentence[] => {
    const gazetteer = new Gazetteer();
    for (const [name, value] of [...ownNames, ...onPage]) gazetteer.add(name, value);
    for (const [name, item] of elsewhere) gazetteer.add(name, itemValue(item));
    const context: NameContext = { gazetteer, commonWords, local: (name) => localValue(page, name) };
    return marked.map((sentence) => completeSentence(sentence, context));
  };

  const stated =
    ownTarget.id || ownTarget.title ? resolve({ start: 0, end: 0, ...ownTarget }, '') : undefined;
  if (stated?.item) entities.set(stated.item.id, stated.item);
  const subject = stated?.value ?? guessSubject(mentionsWith([]), page.title);
  if (!subject) return { subjectImplied: false, sentences: mentionsWith([]), entities };

  const titles = [subject.label, (stated && page.title) ?? subject.label];
  const { names, anaphors } = subjectNames(prose.sentences, titles, entities.get(subject.id));
  const sentences = mentionsWith([...anaphors, ...names].map((name) => [name, subject]));
  return {
    subject,
    subjectImplied: stated !== undefined,
    sentences: stated ? sentences : withoutStrayAnaphors(sentences, subject, anaphors),
    entities,
  };
}

async function resolveTargets(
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

function markSentence({ text, section, links: targets }: Sentence, resolve: Resolve): MarkedSentence {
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
  return { text, section, mentions, links: linked, gaps };
}

function completeSentence(
  { text, section, mentions, gaps }: MarkedSentence,
  context: NameContext,
): LinkedSentence {
  const plain = gaps.flatMap((words) => findPlainMentions(text, words, context));
  return { text, section, mentions: withoutOverlaps(text, [...mentions, ...plain, ...findQuantities(text)]) };
}

/** In text order. Of mentions that overlap, the one listed first stays. */
function withoutOverlaps(text: string, mentions: Mention[]): Mention[] {
  const taken = new Uint8Array(text.length);
  return mentions
    .filter(
      ({ start, end }) => start < end && !taken.subarray(start, end).includes(1) && taken.fill(1, start, end),
    )
    .map(({ start, end, value }) => ({ start, end, value }))
    .sort((a, b) => a.start - b.start);
}

function unknownNames(sentences: MarkedSentence[], known: Map<string, NamedEntity>): Set<string> {
  const names = sentences.flatMap(({ text, gaps }) =>
    gaps.flatMap(possibleNames).flatMap(({ start, end }) => {
      const name = text.slice(start, end);
      const mayBeCommonWord = start === 0 && /^\p{L}+$/u.test(name);
      return known.has(name) || mayBeCommonWord ? [] : [name];
    }),
  );
  return new Set(names);
}
