import { z } from 'zod';
import { WikidataStatus } from '../../../schemas/fact.js';
import { AGENTS } from '../../../schemas/filter-samples.js';
import { Verdict } from '../../../schemas/verdict.js';
import { RECIPES } from '../../graph/browse/cookbook.js';
import { readEntity, searchEntities } from '../../graph/browse/entities.js';
import { parametersFor } from '../../graph/browse/recipe-parameters.js';
import { explainFact, shownFact } from '../../graph/browse/shown-facts.js';
import { csvTable } from '../../graph/exports/csv.js';
import { ratesOf, roundsOf } from '../../monitor/filter-rates.js';
import { readSamples } from '../../monitor/filter-samples.js';
import type { Monitor } from '../../monitor/monitor.js';
import { describePosition } from '../../log/dead-letters.js';
import { UsageError } from '../../core/ports/errors.js';
import type { GraphBrowser } from '../../core/ports/graph.js';
import type { Log } from '../../core/ports/log.js';
import type { JudgePorts } from '../../graph/review/judge.js';
import { QUEUE_ORDERS, readQueue } from '../../graph/review/queue.js';
import { Verdicts } from '../../graph/review/verdicts.js';
import { searchOf } from '../searching.js';
import { call } from './call.js';
import { searchCalls } from './search-calls.js';
import { verdictCalls } from './verdict-calls.js';

/** On the embedded graph, writes wait while a query runs. */
const CONSOLE = { timeoutMs: 10_000, maxRows: 1000, atOnce: 2 };
const SHOWN = { buckets: 60, rounds: 50, deadLetters: 10, queue: 30 };

export interface ApiPorts {
  log: Log;
  graph: GraphBrowser;
  reading: JudgePorts['reading'];
}

/** What the page asks, each at `POST /api/<name>`. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the page's types are drawn from it
export function apiOf({ log, graph, reading }: ApiPorts, monitor: Monitor) {
  const ports = { log, graph, verdicts: new Verdicts(log) };
  let queries = 0;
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

    properties: call({}, async () => {
      const rows = await graph.select(
        'MATCH (f:Fact) RETURN DISTINCT f.property AS property, f.label AS label',
      );
      return Object.fromEntries(rows.map(({ property, label }) => [String(property), String(label)]));
    }),

    samples: call(
      { round: z.int().min(1), agent: z.enum(AGENTS), property: z.string() },
      async ({ round, agent, property }) => {
        const found = roundsOf(await monitor.models.catchUp())[round - 1];
        if (!found) throw new UsageError(`There is no round ${round}`);
        return readSamples(ports, found, agent, [property]);
      },
    ),

    search: call({ text: z.string().max(200) }, ({ text }) => searchEntities(graph, text)),

    entity: call({ id: z.string(), rejected: z.boolean().optional() }, async ({ id, rejected }) => {
      const entity = await readEntity(graph, id, rejected);
      if (!entity)
        throw new UsageError(
          'The graph has no such entity. It may have lost its last fact, so search for it by name',
        );
      return { ...entity, facts: entity.facts.map(shownFact), namedBy: entity.namedBy.map(shownFact) };
    }),

    fact: call({ id: z.string() }, async ({ id }) => {
      const [fact] = await graph.facts([id]);
      if (!fact) throw new UsageError('The graph no longer has this fact');
      return explainFact(graph, fact);
    }),

    recipes: call({}, async () => RECIPES),

    query: call(
      { cypher: z.string(), parameters: z.record(z.string(), z.unknown()).default({}) },
      async ({ cypher, parameters }) => {
        if (queries >= CONSOLE.atOnce)
          throw new UsageError('Other queries are still running: try again when they have ended');
        const values = parametersFor(cypher, parameters);
        queries++;
        const limits = { timeoutMs: CONSOLE.timeoutMs, maxRows: CONSOLE.maxRows + 1 };
        const found = await graph.query(cypher, values, limits).finally(() => queries--);
        const rows = found.slice(0, CONSOLE.maxRows);
        return { rows, csv: csvTable(rows), more: found.length > rows.length };
      },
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
        return { ...queue, facts: queue.facts.map(shownFact) };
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
