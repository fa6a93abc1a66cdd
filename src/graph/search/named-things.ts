import { uniqBy } from 'es-toolkit/array/uniqBy';
import { pairs, sum } from '../../core/lists.js';
import { best } from '../../core/odds.js';
import type { GraphSearcher, NamedNode } from '../../core/ports/graph-search.js';
import { compareText } from '../../core/version.js';
import { entityWords, nameWords, type NameWord } from '../name-words.js';
import { storableId } from '../storable.js';
import { matchName, type NameMatch } from './name-match.js';
import type { Question, QuestionWord } from './question.js';

/** One of a thing's entities, and where the question names it. */
export type NamedThing = NamedNode & NameMatch;

const MOST = { words: 6, things: 8 };
/** Words such as "did" and "of" weigh less, and are looked up only where there are no others. */
const LEAST_WEIGHT = 0.15;
/** A less rare word may be in thousands of names, so it is looked up alone only if no whole name was found with it. */
const RARE = 0.5;
/** A rare word that is in no name is looked up again by this many letters, so that a slip after them does no harm. */
const STEM = 4;
/** A match needs these shares of the best one's score, and of the weightiest word, which may be an unknown name. */
const LEAST_SHARE = { ofBest: 0.6, ofWord: 0.3 };
/** An alias is less surely what is meant than a label. So is a common noun, which may be the question's own word. */
const SHARE = { alias: 0.9, commonNoun: 0.6 };
/** A sure name elsewhere in the question counts as this share of the best, however much longer that one is. */
const SECOND_NAME = { leastScore: 0.8, share: 0.85 };

const isRare = ({ rarity }: QuestionWord): boolean => rarity >= RARE;
/** A word may be only the start of one in a name. That is dear to look up for a common word. */
const termOf = (word: QuestionWord): string =>
  isRare(word) && word.key.length > 2 ? `${word.key}*` : word.key;

/** Those that share words with the question. */
async function lookUp(
  graph: GraphSearcher,
  { text, words: all }: Question,
  least: number,
): Promise<NamedNode[]> {
  const long = all.filter(({ key }) => key.length > 1);
  const telling = long.filter(({ weight }) => weight >= LEAST_WEIGHT);
  const words = uniqBy(
    (telling.length ? telling : all).toSorted((a, b) => b.weight - a.weight),
    ({ key }) => key,
  )
    .slice(0, MOST.words)
    .sort((a, b) => b.rarity - a.rarity);
  const near = pairs(words).filter(([a, b]) => Math.abs(long.indexOf(a) - long.indexOf(b)) <= 2);
  const found = await graph.entitiesNamed({
    words: [...near, ...words.filter(isRare).map((word) => [word])].map((some) => some.map(termOf)),
    ids: [storableId(text.replace(/^q(?=\d+$)/, 'Q'))],
  });

  const isTyped = ({ key }: NameWord): boolean => key.length === 1 || all.some((word) => word.key === key);
  const whole = found
    .flatMap(({ label, aliases }) => [label ?? '', ...aliases].map(nameWords))
    .filter((name) => name.every(isTyped))
    .flatMap((name) => name.map(({ key }) => key));
  const isFound = ({ key }: QuestionWord): boolean =>
    found.some((entity) => entityWords(entity).includes(` ${key}`));
  const again = words.flatMap((word) => {
    const own = near.filter((pair) => pair.includes(word));
    if (!isRare(word)) return word.weight < least || whole.includes(word.key) ? [] : [[termOf(word)]];
    if (word.key.length <= STEM || isFound(word)) return [];
    const stem = `${[...word.key].slice(0, STEM).join('')}*`;
    return [[stem], ...own.map((pair) => pair.map((one) => (one === word ? stem : termOf(one))))];
  });
  return again.length ? [...found, ...(await graph.entitiesNamed({ words: again, ids: [] }))] : found;
}

function matchEntity({ text, words }: Question, entity: NamedNode): NamedThing | [] {
  const matches = [entity.label ?? '', ...entity.aliases].flatMap((name, n) => {
    const match = matchName(words, name);
    const isCommonNoun = /\p{Ll}/u.test(name) && !/\p{Lu}/u.test(name);
    const share = (n ? SHARE.alias : 1) * (isCommonNoun ? SHARE.commonNoun : 1);
    return match ? { ...match, score: share * match.score } : [];
  });
  if (entity.id.toLowerCase() === storableId(text).toLowerCase())
    matches.push({ first: 0, last: words.length - 1, score: sum(words.map(({ weight }) => weight)) || 1 });
  const match = best(matches, ({ score }) => score);
  // Of namesakes, people more often mean the better known.
  return match ? { ...entity, ...match, score: match.score * (1 + Math.log1p(entity.facts) / 12) } : [];
}

/** Of matches with the best first, each one's score as a share of that one's. */
function shares(found: NamedThing[]): NamedThing[] {
  return found.map((thing) => {
    const rival = found.find(({ first, last }) => first <= thing.last && thing.first <= last)!;
    const apart = thing.score < SECOND_NAME.leastScore ? 0 : (SECOND_NAME.share * thing.score) / rival.score;
    return { ...thing, score: Math.max(thing.score / found[0]!.score, apart) };
  });
}

/** Those that the question may name, the likeliest first, which has a score of 1. */
export async function namedThings(graph: GraphSearcher, question: Question): Promise<NamedThing[]> {
  const least = LEAST_SHARE.ofWord * Math.max(0, ...question.words.map(({ weight }) => weight));
  const found = (await lookUp(graph, question, least))
    .flatMap((entity) => matchEntity(question, entity))
    .filter(({ score }) => score >= least)
    .sort((a, b) => b.score - a.score || compareText(a.id, b.id));
  return shares(uniqBy(found, ({ canonical }) => canonical))
    .filter(({ score }) => score >= LEAST_SHARE.ofBest)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST.things);
}
