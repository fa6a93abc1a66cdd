import type { Language } from '../../core/language.js';
import { UsageError } from '../../core/ports/errors.js';
import type { FactGroup } from '../../core/ports/graph-search.js';
import type { FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import { namedThings, type NamedThing } from './named-things.js';
import { questionOf, type Question } from './question.js';
import { rank, REPEATED_GROUP, type ScoredFact } from './ranking.js';
import { Relevance, type Readers } from './relevance.js';
import { readStanding } from './standing-facts.js';

export const SEARCH_LIMITS = { characters: 500, facts: 100, usualFacts: 10 };

export interface SearchResult {
  /** The canonical ones of the things that the words were taken to name, in the order of their facts. */
  entities: { id: string; label: string }[];
  /** The best first, each with only its live evidence. */
  facts: FactRecord[];
}

export type Search = (text: string, limit?: number) => Promise<SearchResult>;

interface SearchPorts extends Readers {
  graph: GraphBrowser;
  language: Language;
}

interface ScoredGroup {
  group: FactGroup;
  relevance: Relevance;
  score: number;
}

type Candidate = ScoredGroup & { id: string };

/** In logits: what a name's match is worth, as a share of the best one, and what a fact's confidence is. */
const WORTH = { name: 30, confidence: 4 };
/** This many more facts are read than are asked for, since their sentences may change their order. */
const SPARE_FACTS = 15;
const MOST_LARGE_GROUPS = 2;

/** The likeliest first. */
async function scoreGroups(
  question: Question,
  things: NamedThing[],
  ports: SearchPorts,
): Promise<ScoredGroup[]> {
  const groups = await ports.graph.factGroups(things);
  // Namesakes share the reading of the likeliest.
  const relevances = new Map<string, Relevance>();
  const scored: ScoredGroup[] = [];
  for (const thing of things) {
    for (const group of groups.filter(({ canonical }) => canonical === thing.canonical)) {
      const span = `${thing.first} ${thing.last}`;
      const relevance = relevances.get(span) ?? (await Relevance.of(ports, question, thing));
      relevances.set(span, relevance);
      const score = WORTH.name * thing.score + (await relevance.ofGroup(group));
      scored.push({ group, relevance, score });
    }
  }
  return scored.sort((a, b) => b.score - a.score);
}

async function chooseCandidates(
  groups: ScoredGroup[],
  count: number,
  graph: GraphBrowser,
): Promise<Candidate[]> {
  const large = groups.filter(({ group }) => !group.facts).slice(0, MOST_LARGE_GROUPS);
  const candidates: (Candidate & { promise: number })[] = [];
  for (const one of groups) {
    const ids = large.includes(one) ? await graph.surestFacts(one.group) : (one.group.facts ?? []);
    candidates.push(
      ...ids.map((id, place) => ({ ...one, id, promise: one.score - (REPEATED_GROUP / 2) * place })),
    );
  }
  return candidates.sort((a, b) => b.promise - a.promise).slice(0, count);
}

async function scoreFacts(candidates: Candidate[], graph: GraphBrowser): Promise<ScoredFact[]> {
  const records = await readStanding(
    graph,
    candidates.map(({ id }) => id),
  );
  return candidates.flatMap(({ id, group, relevance, score }) => {
    const fact = records.find((one) => one.id === id);
    return fact
      ? { fact, group, score: score + relevance.ofFact(fact, group) + WORTH.confidence * fact.confidence }
      : [];
  });
}

/** Finds the things that a text names, and ranks their facts by the rest of it. */
export async function search(
  ports: SearchPorts,
  text: string,
  limit = SEARCH_LIMITS.usualFacts,
): Promise<SearchResult> {
  if (!text.trim()) throw new UsageError('A search needs a name or a question');
  if (text.length > SEARCH_LIMITS.characters)
    throw new UsageError(`A search may have at most ${SEARCH_LIMITS.characters} characters`);
  if (!Number.isInteger(limit) || limit < 1 || limit > SEARCH_LIMITS.facts)
    throw new UsageError(`A search's limit must be a whole number from 1 to ${SEARCH_LIMITS.facts}`);

  const { graph, lexicon, language } = ports;
  const question = questionOf(text, lexicon, language);
  const things = await namedThings(graph, question);
  const candidates = await chooseCandidates(
    await scoreGroups(question, things, ports),
    limit + SPARE_FACTS,
    graph,
  );
  const ranked = rank(await scoreFacts(candidates, graph), limit, question.days);
  const entities = [...new Set(ranked.map(({ group }) => group.canonical))].map((id) => ({
    id,
    label: things.find(({ canonical }) => canonical === id)?.name ?? id,
  }));
  return { entities, facts: ranked.map(({ fact }) => fact) };
}
