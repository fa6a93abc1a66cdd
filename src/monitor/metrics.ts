import { Counter, Gauge, Registry } from 'prom-client';
import { COUNT_NAMES, type Counts } from '../../schemas/activity.js';
import { AGENTS } from '../../schemas/filter-samples.js';
import { latestRates, roundsOf, type LatestRate } from './filter-rates.js';
import type { Monitor } from './monitor.js';

const COUNTERS: Record<keyof Counts, [name: string, help: string]> = {
  read: ['revisions_read', 'Revisions put on the revisions topic'],
  built: ['revisions_built', 'Revisions whose facts were written'],
  refreshed: ['pages_refreshed', 'Pages read again by a newer model'],
  added: ['facts_added', 'Facts that became active'],
  retracted: ['facts_retracted', 'Facts that ceased to be active'],
  deadLetters: ['dead_letters', 'Messages that were set aside'],
};

const RATES: Record<string, [help: string, valueOf: (rate: LatestRate) => number | undefined]> = {
  filter_seen: ['Sentences that an agent judged in the last round', ({ seen }) => seen],
  filter_dropped: ['Those that it dropped', ({ dropped }) => dropped],
  filter_drop_ratio: ['The share that it dropped', ({ seen, dropped }) => dropped / seen],
  filter_usual_drop_ratio: ['The median share of up to five rounds before', ({ usual }) => usual],
};

type Series = [labels: Record<string, string>, value: number | undefined][];

/** The whole system's metrics, whichever process is asked. */
export async function metricsOf(monitor: Monitor): Promise<Registry> {
  const [status, health] = [await monitor.status(), await monitor.health()];
  const [registry, rounds, workers] = [
    new Registry(),
    roundsOf(monitor.models),
    [...monitor.activity.workers.values()],
  ];
  const add = (
    Kind: typeof Gauge | typeof Counter,
    name: string,
    help: string,
    given: Series | number | undefined,
  ): void => {
    const series: Series = Array.isArray(given) ? given : [[{}, given]];
    const known = series.filter(([, value]) => value !== undefined);
    if (!known[0]) return;
    const metric = new Kind({
      name: `factstream_${name}`,
      help,
      labelNames: Object.keys(known[0][0]),
      registers: [registry],
    });
    for (const [labels, value] of known) metric.inc(labels, value);
  };

  add(Gauge, 'healthy', '0 while work waits and nothing progresses', Number(health.healthy));
  add(Gauge, 'workers', 'Workers that are running', health.workers.length);
  add(Gauge, 'lag_revisions', 'Revisions that wait for a builder', status.lag);
  const followers = workers.filter(({ worker }) => health.workers.includes(worker));
  add(
    Gauge,
    'wiki_lag_seconds',
    'How far a worker is behind its wiki',
    followers.map(({ worker, wikiLagSeconds }) => [{ worker }, wikiLagSeconds]),
  );
  for (const count of COUNT_NAMES) {
    const [name, help] = COUNTERS[count];
    add(
      Counter,
      `${name}_total`,
      help,
      workers.map(({ worker, totals }) => [{ worker }, totals[count]]),
    );
  }
  add(Gauge, 'pages', 'Pages that are not deleted', status.pages);
  add(
    Gauge,
    'facts',
    'Facts in the graph',
    (['active', 'retracted'] as const).map((name) => [{ status: name }, status.facts[name]]),
  );
  add(Gauge, 'facts_rejected', 'Active facts that a reviewer rejected', status.facts.rejected);
  add(
    Gauge,
    'dead_letters_waiting',
    'Dead letters that are kept, and were neither replayed nor dropped',
    status.deadLetters,
  );
  add(Gauge, 'model_epoch', 'The model that serves', status.model.epoch);
  const promoted = rounds.filter(({ epoch }) => epoch).length;
  add(Counter, 'training_rounds_total', 'Training rounds', [
    [{ outcome: 'promoted' }, promoted],
    [{ outcome: 'refused' }, rounds.length - promoted],
  ]);

  const rates = AGENTS.flatMap((agent) => latestRates(rounds, agent).map((rate) => ({ ...rate, agent })));
  for (const [name, [help, valueOf]] of Object.entries(RATES)) {
    const series: Series = rates.map((rate) => [
      { agent: rate.agent, property: rate.property },
      valueOf(rate),
    ]);
    add(Gauge, name, help, series);
  }
  add(Gauge, 'filter_max_drop_ratio', 'The most that the main agent may drop', rounds.at(-1)?.maxDropShare);
  return registry;
}
