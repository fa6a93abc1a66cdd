import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { EntityKind } from '../../../schemas/value.js';
import { best } from '../../core/odds.js';
import type { GraphBrowser } from '../../core/ports/graph.js';
import { compareText } from '../../core/version.js';
import { storableId } from '../storable.js';
import { matchName, type NameMatch, type QuestionWord } from './name-match.js';

/** A thing, by its canonical entity. */
interface Thing {
  id: string;
  label: string;
  kind: EntityKind | null;
}

export interface NamedEntity extends Thing, NameMatch {}

/** One of a thing's entities. */
interface EntityRow extends Thing {
  own: string | null;
  aliases: string[];
  facts: number;
}

const MOST = { lookedUp: 6, weighed: 12, rows: 100, entities: 12 };
/** Words such as "did" and "of" weigh less, and are looked up only where there are no others. */
const LEAST_WEIGHT = 0.15;
/** A rare word is looked up by this many letters, so that a slip after them does no harm. */
const STEM = 4;
/** A match needs these shares of the best one's score, and of the weightiest word, which may be an unknown name. */
const LEAST_SHARE = { ofBest: 0.6, ofWord: 0.3 };

/** An alias is less surely what is meant than a label. So is a common noun, which may be the question's own word. */
const SHARE = { alias: 0.9, commonNoun: 0.6 };

const COLUMNS = `e.canonical AS id, coalesce(e.name, e.id) AS label, e.kind AS kind, e.label AS own, e.aliases AS aliases,
  COUNT { MATCH (e)<-[:SUBJECT]-() } AS facts`;

const lookupText = ({ key, rarity }: QuestionWord): string =>
  key.length < 3 ? ` ${key} ` : ` ${rarity > 0.8 ? key.slice(0, STEM) : key}`;

/** The store narrows the entities down by their `words`, since a common one is in thousands of names. */
async function rowsSharingWords(
  graph: GraphBrowser,
  question: readonly QuestionWord[],
): Promise<EntityRow[]> {
  const words = uniqBy(
    question.toSorted((a, b) => b.weight - a.weight),
    ({ key }) => key,
  ).slice(0, MOST.weighed);
  const telling = words.filter(({ weight }) => weight >= LEAST_WEIGHT);
  const lookedUp = (telling.length ? telling : words).slice(0, MOST.lookedUp);
  const pairs = question.slice(1, MOST.weighed).map((word, n) => [question[n]!, word]);
  const weighed = [
    ...lookedUp.map((word) => ({ text: lookupText(word), weight: word.weight / 2 })),
    ...words.map(({ key, weight }) => ({ text: ` ${key} `, weight })),
    ...pairs.map((pair) => ({ text: ` ${pair.map(({ key }) => key).join(' ')} `, weight: 1 })),
  ];
  const has = (n: number): string => `e.words CONTAINS $text${n}`;
  const weight = weighed.map((one, n) => `CASE WHEN ${has(n)} THEN ${one.weight.toFixed(2)} ELSE 0.0 END`);
  return (await graph.select(
    `MATCH (e:Entity) WHERE ${lookedUp.map((_, n) => has(n)).join(' OR ')}
     WITH e.id AS found, ${weight.join(' + ')} AS weight, size(e.label) AS length
     ORDER BY weight DESC, length, found LIMIT ${MOST.rows}
     MATCH (e:Entity {id: found}) RETURN ${COLUMNS}`,
    Object.fromEntries(weighed.map(({ text }, n) => [`text${n}`, text])),
  )) as unknown as EntityRow[];
}

export async function entityWithId(graph: GraphBrowser, text: string): Promise<Thing | undefined> {
  const id = /^q\d+$/.test(text) ? text.toUpperCase() : text;
  const [row] = await graph.select(`MATCH (e:Entity {id: $id}) RETURN ${COLUMNS}`, { id: storableId(id) });
  return row as Thing | undefined;
}

function matchEntity(
  question: readonly QuestionWord[],
  { own, aliases, facts, ...thing }: EntityRow,
): NamedEntity | [] {
  const matches = [own ?? '', ...aliases].flatMap((name, n) => {
    const match = matchName(question, name);
    const isCommonNoun = /\p{Ll}/u.test(name) && !/\p{Lu}/u.test(name);
    const share = (n ? SHARE.alias : 1) * (isCommonNoun ? SHARE.commonNoun : 1);
    return match ? { ...match, score: share * match.score } : [];
  });
  const match = best(matches, ({ score }) => score);
  // Of namesakes, people more often mean the better known.
  return match ? { ...thing, ...match, score: match.score * (1 + Math.log1p(facts) / 12) } : [];
}

/** Those that the question may name, the likeliest first. */
export async function namedEntities(
  graph: GraphBrowser,
  question: readonly QuestionWord[],
): Promise<NamedEntity[]> {
  const found = (await rowsSharingWords(graph, question)).flatMap((row) => matchEntity(question, row));
  found.sort((a, b) => b.score - a.score || compareText(a.id, b.id));
  const least = Math.max(
    LEAST_SHARE.ofBest * (found[0]?.score ?? 0),
    ...question.map(({ weight }) => LEAST_SHARE.ofWord * weight),
  );
  return uniqBy(found, ({ id }) => id)
    .filter(({ score }) => score >= least)
    .slice(0, MOST.entities);
}
