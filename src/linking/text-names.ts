import type { Entity } from '../../schemas/entity.js';
import { isLocal } from '../facts/identity.js';
import { at, groupBy } from '../lists.js';
import type { KnowledgeBase, NameIndex } from '../ports/knowledge-base.js';
import { ARTICLES, CONJUNCTIONS, isAdverb, PREPOSITIONS, wordSet } from '../text/grammar.js';
import { itemValue, type LinkedSentence, type Mention, type NamedEntity } from './linked-page.js';
import { lookUpMeanings } from './lookup.js';
import { commonWordsOf, completeSentence, unknownNames, type MarkedSentence } from './marked-sentences.js';
import { settleByContext } from './namesakes.js';
import { linkedNames } from './page-names.js';
import { agreementOf } from './phrases.js';
import { Gazetteer, type NameContext } from './plain-mentions.js';
import { isNameWord } from './proper-names.js';
import { joinShortNames } from './short-names.js';
import { withoutTitles } from './titled-names.js';

/** What one text may ask of a live Wikibase. Titles go fifty to a request, but each name costs one. */
export const MAX_ASKED = { titles: 500, names: 25 } as const;
/** How many of the sentences that use a name are searched for what tells it from its namesakes. */
const CONTEXT_SENTENCES = 3;

/** Words that often open a sentence, and that some song, film or firm is called too. */
const OPENERS = wordSet(
  'all any both each either every few many most much none one two three four five other others several some such ' +
    'another no nothing everyone nobody someone today yesterday tomorrow here meanwhile together next last yes ' +
    'what who why how which people',
);

const DEFINITION = /^\S+ (?:(?:is|was) (?:an?|born|founded)|\(born) /;

export interface TextContext {
  kb: KnowledgeBase;
  /** Where to ask after the names that `kb.offline` lacks. */
  index: NameIndex;
  /** Names whose meaning is known, such as those of a stated subject. */
  settled: [string, NamedEntity][];
  local: (name: string) => NamedEntity;
}

/** The sentence's first word, if it stands alone and nothing but its place explains its capital. */
function openingName({ scan }: MarkedSentence, commonWords: Set<string>): string[] {
  const [first, next] = scan.gaps[0] ?? [];
  if (!first || first.start > 0 || !isNameWord(first) || (next && isNameWord(next))) return [];
  const word = first.text.toLowerCase();
  const isCommon = [commonWords, OPENERS, PREPOSITIONS, CONJUNCTIONS].some((words) => words.has(word));
  // "Located in …" and "Using the …" open no clause about a name.
  const governs = next !== undefined && (PREPOSITIONS.has(next.text) || ARTICLES.has(next.text));
  return isCommon || governs || (isAdverb(word) && next?.text === ',') ? [] : [first.text];
}

/** The opening words that the text itself shows to be names: by a capital elsewhere, or by defining them. */
function namesAmong(openers: Set<string>, marked: MarkedSentence[]): Set<string> {
  const shown = marked.flatMap(({ text, scan, links }) => {
    const words = scan.gaps.flat();
    const [first, second] = words;
    const isName = (second?.start === (first?.end ?? 0) + 1 && isNameWord(second)) || DEFINITION.test(text);
    return [...words.filter(({ start }) => start > 0 || isName), ...links].flatMap(({ text }) =>
      text.split(' '),
    );
  });
  return new Set(shown.filter((word) => openers.has(word)));
}

/** The sentences that use each local name, the commonest name first. */
function localNames(sentences: LinkedSentence[]): Map<string, string[]> {
  const uses = sentences.flatMap(({ text, mentions }) =>
    mentions.flatMap(({ value }) =>
      value.type === 'entity' && isLocal(value.id) ? [{ name: value.label ?? '', text }] : [],
    ),
  );
  return new Map(
    [...groupBy(uses, ({ name }) => name)]
      .sort((a, b) => b[1].length - a[1].length)
      .map(([name, same]) => [name, same.slice(0, CONTEXT_SENTENCES).map(({ text }) => text)]),
  );
}

/** Finds the names of a text that has no links, and links each by the mentions given or by the knowledge base. */
export async function linkTextNames(
  marked: MarkedSentence[],
  { kb, index, settled, local }: TextContext,
): Promise<{ sentences: LinkedSentence[]; items: Entity[] }> {
  const commonWords = commonWordsOf(marked);
  const links = marked.flatMap((sentence) => sentence.links).filter(({ text }) => !agreementOf(text));
  const onPage = linkedNames(links, commonWords, { bySurname: false });
  const openers = new Set(marked.flatMap((sentence) => openingName(sentence, commonWords)));
  const sureOpeners = namesAmong(openers, marked);
  const given = marked.map(({ mentions }) => new Set(mentions.map(({ start }) => start)));
  const items = new Map<string, Entity>();

  const read = (): LinkedSentence[] => {
    const known = new Map([
      ...[...items].map(([name, item]) => [name, itemValue(item)] as const),
      ...onPage,
      ...settled,
    ]);
    const gazetteer = new Gazetteer();
    for (const [name, value] of known) gazetteer.add(name, value);
    const context: NameContext = { gazetteer, commonWords, local, openers: sureOpeners };
    const named = (name: string): NamedEntity => known.get(name) ?? local(name);
    const isGiven = (sentence: number, { start }: Mention): boolean => at(given, sentence).has(start);
    const sentences = marked.map((sentence) => completeSentence(sentence, context));
    return joinShortNames(withoutTitles(sentences, named), isGiven, local);
  };

  const possible = new Set([...unknownNames(marked, onPage), ...openers]);
  const meanings = await lookUpMeanings(kb, possible, {
    itemsByTitle: async (titles) => {
      const wanted = [...titles];
      const offline = await kb.offline.itemsByTitle(wanted);
      return new Map([...offline, ...(await index.itemsByTitle(wanted.slice(0, MAX_ASKED.titles)))]);
    },
    itemsByName: (names) => kb.offline.itemsByName(names),
  });
  for (const [name, [item, rival]] of meanings) if (item && !rival) items.set(name, item);

  // Only whole names that are still unexplained are worth a request: not "Holm" after "Runa Holm".
  const sentences = read();
  const unlinked = localNames(sentences);
  const unread = marked.flatMap((sentence, i) =>
    at(sentences, i).mentions[0]?.start === 0 ? [] : openingName(sentence, commonWords),
  );
  const wanted = [...new Set([...unlinked.keys(), ...unread])].filter((name) => !meanings.has(name));
  const asked = await lookUpMeanings(kb, new Set(wanted.slice(0, MAX_ASKED.names)), index);
  const contextOf = groupBy(marked, ({ scan }) => scan.gaps[0]?.[0]?.text);
  const before = items.size;
  for (const [name, namesakes] of [...meanings, ...asked]) {
    const context =
      unlinked.get(name) ??
      contextOf
        .get(name)
        ?.slice(0, CONTEXT_SENTENCES)
        .map(({ text }) => text);
    const item = namesakes.length > 1 ? settleByContext(namesakes, context ?? []) : namesakes[0];
    if (item) items.set(name, item);
  }
  return { sentences: items.size > before ? read() : sentences, items: [...items.values()] };
}
