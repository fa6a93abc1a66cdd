import { z } from 'zod';
import { WikidataStatus } from '../../../schemas/fact.js';
import { AGENTS } from '../../../schemas/filter-samples.js';
import { Verdict } from '../../../schemas/verdict.js';
import { RECIPES, recipeNamed } from '../../graph/browse/cookbook.js';
import { readEntityPage } from '../../graph/browse/entity-page.js';
import { heldStatements } from '../../graph/browse/held-statements.js';
import { markText } from '../../graph/browse/marked-text.js';
import { listNames } from '../../graph/browse/names.js';
import { examplesFor } from '../../graph/browse/recipe-examples.js';
import { unlimited } from '../../graph/browse/recipe-parameters.js';
import { factsInRows } from '../../graph/browse/row-facts.js';
import { explainFact, shownFact } from '../../graph/browse/shown-facts.js';
import { ratesOf, roundsOf } from '../../monitor/filter-rates.js';
import { readSamples } from '../../monitor/filter-samples.js';
import type { Monitor } from '../../monitor/monitor.js';
import { propertyLabels } from '../../monitor/property-labels.js';
import { describePosition } from '../../log/dead-letters.js';
import { UsageError } from '../../core/ports/errors.js';
import type { FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import type { Log } from '../../core/ports/log.js';
import { countJudged, QUEUE_ORDERS, readQueue } from '../../graph/review/queue.js';
import { Verdicts } from '../../graph/review/verdicts.js';
import { Vocabulary } from '../../graph/review/vocabulary.js';
import type { ReadingPorts } from '../page-reader.js';
import { searchOf } from '../searching.js';
import { call } from './call.js';
import { QueryConsole } from './console.js';
import { MOST_CHARACTERS, MOST_QUERY_PAGES } from './limits.js';
import { searchCalls } from './search-calls.js';
import { verdictCalls } from './verdict-calls.js';

const SHOWN = { buckets: 60, rounds: 50, deadLetters: 10, queue: 30 };

const Page = z.int().min(1).default(1);

export interface ApiPorts extends ReadingPorts {
  log: Log;
  graph: GraphBrowser;
}

/** What the page asks, each at `POST /api/<name>`. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the page's types are drawn from it
export function apiOf({ log, graph, knowledgeBase, model, read, reading }: ApiPorts, monitor: Monitor) {
  const ports = { log, graph, verdicts: new Verdicts(log) };
  const queries = new QueryConsole(graph);
  const factOf = async (id: string): Promise<FactRecord> => {
    const [fact] = await graph.facts([id]);
    if (!fact) throw new UsageError('The graph no longer has this fact');
    return fact;
  };
  return {
    health: call({}, () => monitor.health()),

    overview: call({ minutes: z.number().min(1).max(10_080) }, async ({ minutes }) => {
      const [status, health] = [await monitor.status(), await monitor.health()];
      const rounds = roundsOf(monitor.models).slice(-SHOWN.rounds);
      // When nothing runs, the charts end where the work did.
      const until = health.workers.length ? Date.now() : (monitor.activity.beats.at(-1)?.time ?? Date.now());
      const stepMs = (minutes * 60_000) / SHOWN.buckets;
      const letters = await monitor.deadLetters.waiting();
      return {
        status,
        health,
        stepMs,
        buckets: monitor.activity.buckets(until, stepMs, SHOWN.buckets),
        promotions: monitor.models.entries.flatMap(({ epoch, at }) =>
          epoch ? [{ epoch, time: Date.parse(at) }] : [],
        ),
        rounds: rounds.map(({ number, at, epoch }) => ({ number, at, epoch })),
        rates: { main: ratesOf(rounds, 'main'), supplementary: ratesOf(rounds, 'supplementary') },
        deadLetters: letters
          .slice(-SHOWN.deadLetters)
          .reverse()
          .map(({ id, at, position, reason }) => ({ id, at, reason, position: describePosition(position) })),
      };
    }),

    labels: call({ properties: z.array(z.string()) }, async ({ properties }) =>
      propertyLabels(properties, await knowledgeBase(), (await model())?.spec),
    ),

    /** What a reviewer may name in a fact. */
    vocabulary: call({}, async () => {
      const spec = (await model())?.spec;
      return spec && new Vocabulary(spec, await knowledgeBase()).labels;
    }),

    samples: call(
      { round: z.int().min(1), agent: z.enum(AGENTS), property: z.string() },
      async ({ round, agent, property }) => {
        const found = roundsOf(await monitor.models.catchUp())[round - 1];
        if (!found) throw new UsageError(`There is no round ${round}`);
        return readSamples(ports, found, agent, [property]);
      },
    ),

    names: call({ text: z.string().max(200), page: Page }, ({ text, page }) => listNames(graph, text, page)),

    entity: call(
      {
        id: z.string(),
        rejected: z.boolean().optional(),
        property: z.string().optional(),
        date: z.string().max(100).optional(),
        page: Page,
      },
      async ({ id, ...choice }) => {
        const entity = await readEntityPage(graph, id, choice);
        if (entity) return entity;
        throw new UsageError(
          'The graph has no such entity. It may have lost its last fact, so search for it by name',
        );
      },
    ),

    fact: call({ id: z.string(), page: Page }, async ({ id, page }) =>
      explainFact(graph, await factOf(id), page),
    ),

    held: call({ id: z.string() }, async ({ id }) => heldStatements((await reading()).kb, await factOf(id))),

    recipes: call({}, async () => RECIPES.map((recipe) => ({ ...recipe, cypher: unlimited(recipe.cypher) }))),

    examples: call({ recipe: z.string() }, async ({ recipe }) => ({
      parameters: await examplesFor(graph, recipeNamed(recipe)),
    })),

    query: call(
      {
        cypher: z.string(),
        parameters: z.record(z.string(), z.unknown()).default({}),
        page: z.int().min(1).max(MOST_QUERY_PAGES).default(1),
      },
      async ({ cypher, parameters, page }) => {
        const answer = await queries.run(cypher, parameters, page);
        return { ...answer, drawing: await factsInRows(graph, answer.rows) };
      },
    ),

    read: call({ text: z.string().min(1).max(MOST_CHARACTERS) }, async ({ text }) =>
      markText(await read(text)),
    ),

    queue: call(
      {
        order: z.enum(QUEUE_ORDERS).optional(),
        wikidata: z.array(WikidataStatus).min(1).optional(),
        properties: z.array(z.string()).min(1).optional(),
        verdict: Verdict.optional(),
        after: z.object({ confidence: z.number(), id: z.string() }).optional(),
        shown: z.array(z.string()).optional(),
      },
      async (choice) => {
        const queue = await readQueue(graph, { ...choice, limit: SHOWN.queue });
        return { ...queue, facts: queue.facts.map(shownFact), judged: await countJudged(graph, choice) };
      },
    ),

    ...verdictCalls({ ...ports, reading }),
    ...searchCalls(searchOf(graph)),
  };
}

type Api = ReturnType<typeof apiOf>;
export type CallName = keyof Api;
export type ApiRequest<Name extends CallName> = z.input<Api[Name]['input']>;
export type ApiResponse<Name extends CallName> = Awaited<ReturnType<Api[Name]['answer']>>;
