import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { Language } from '../../core/language.js';
import { UsageError } from '../../core/ports/errors.js';
import type { FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import { INVISIBLE } from '../../core/unicode.js';
import { nameWords } from '../name-words.js';
import { compareEvidence } from '../rebuild-facts.js';
import { entityWithId, namedEntities, type NamedEntity } from './named-entities.js';
import { factGroups, type FactGroup } from './nearby-facts.js';
import type { QuestionReader } from './question-reader.js';
import { rank, REPEATED_GROUP, type ScoredFact } from './ranking.js';
import { Relevance, type Question } from './relevance.js';

export const SEARCH_LIMITS = { characters: 500, facts: 100, usualFacts: 10 };

export interface SearchResult {
  /** Those that the words were taken to name, in the order of their facts. */
  entities: { id: string; label: string }[];
  /** The best first, each with only its live evidence. */
  facts: FactRecord[];
}

export type Search = (text: string, limit?: number) => Promise<SearchResult>;

interface SearchPorts {
  graph: GraphBrowser;
  reader: QuestionReader;
  language: Language;
}

interface Candidate {
  id: string;
  group: FactGroup;
  relevance: Relevance;
  score: number;
  /** Its place in its group. */
  place: number;
}

/** In logits: what a name's match is worth, as a share of the best one, and what a fact's confidence is. */
const WORTH = { name: 20, confidence: 2 };
/** This many more facts are read than are asked for, since their sentences may change their order. */
const SPARE_FACTS = 20;

function questionOf(text: string, { reader, language }: SearchPorts): Question {
  const words = nameWords(text).map((word, n) => {
    const rarity = reader.rarity(word.key);
    const isCapitalised = /^\p{Lu}/u.test(text.slice(word.start));
    // A sentence's first word has a capital whatever it is.
    const capital = isCapitalised ? (n ? 0.5 : Math.min(0.5, rarity)) : 0;
    return { ...word, rarity, weight: 0.05 + rarity + capital };
  });
  return { text, words, askedKinds: language.askedKinds(text) };
}

async function entitiesOf({ text, words }: Question, graph: GraphBrowser): Promise<NamedEntity[]> {
  const entity = /^(?:\S+|local:.*)$/.test(text) ? await entityWithId(graph, text) : undefined;
  const named = words.length ? await namedEntities(graph, words) : [];
  const score = named[0]?.score ?? 1;
  return entity
    ? uniqBy([{ ...entity, first: 0, last: words.length - 1, score }, ...named], ({ id }) => id)
    : named;
}

async function candidatesOf(
  question: Question,
  entities: NamedEntity[],
  ports: SearchPorts,
): Promise<Candidate[]> {
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  const groups = await factGroups(ports.graph, [...byId.keys()]);
  // Namesakes share the reading of the likeliest.
  const relevances = new Map<string, Relevance>();
  const candidates: Candidate[] = [];
  for (const entity of entities) {
    for (const group of groups.filter((one) => one.entity === entity.id)) {
      const span = `${entity.first} ${entity.last}`;
      const relevance = relevances.get(span) ?? (await Relevance.of(ports.reader, question, entity));
      relevances.set(span, relevance);
      const score = (WORTH.name * entity.score) / entities[0]!.score + (await relevance.ofGroup(group));
      candidates.push(...group.facts.map((id, place) => ({ id, group, relevance, score, place })));
    }
  }
  return candidates;
}

/** A fact may have fallen since it was listed. */
function standing(record: FactRecord): FactRecord | [] {
  if (record.status !== 'active' || record.verdict === 'rejected') return [];
  return { ...record, evidence: record.evidence.filter(({ live }) => live).sort(compareEvidence) };
}

async function scoreFacts(candidates: Candidate[], graph: GraphBrowser): Promise<ScoredFact[]> {
  const records = (await graph.facts(candidates.map(({ id }) => id))).flatMap(standing);
  const scored: ScoredFact[] = [];
  for (const { id, group, relevance, score } of candidates) {
    const fact = records.find((one) => one.id === id);
    if (!fact) continue;
    const own = (await relevance.ofFact(fact, group)) + WORTH.confidence * fact.confidence;
    scored.push({ fact, group, score: score + own });
  }
  return scored;
}

/** Finds the entities that a text names, and ranks their facts by the rest of it. */
export async function search(
  ports: SearchPorts,
  given: string,
  limit = SEARCH_LIMITS.usualFacts,
): Promise<SearchResult> {
  if (given.length > SEARCH_LIMITS.characters)
    throw new UsageError(`A search may have at most ${SEARCH_LIMITS.characters} characters`);
  if (!Number.isInteger(limit) || limit < 1 || limit > SEARCH_LIMITS.facts)
    throw new UsageError(`A search's limit must be a whole number from 1 to ${SEARCH_LIMITS.facts}`);
  const text = given.replace(/\s+/g, ' ').replace(INVISIBLE, '').trim();
  if (!text) throw new UsageError('A search needs a name or a question');

  const question = questionOf(text, ports);
  const entities = await entitiesOf(question, ports.graph);
  if (!entities.length) return { entities: [], facts: [] };
  const promise = ({ score, place }: Candidate): number => score - (REPEATED_GROUP / 2) * place;
  const candidates = (await candidatesOf(question, entities, ports)).sort((a, b) => promise(b) - promise(a));
  const ranked = rank(await scoreFacts(candidates.slice(0, limit + SPARE_FACTS), ports.graph), limit);
  const found = new Set(ranked.map(({ group }) => entities.find(({ id }) => id === group.entity)!));
  return {
    entities: [...found].map(({ id, label }) => ({ id, label })),
    facts: ranked.map(({ fact }) => fact),
  };
}
