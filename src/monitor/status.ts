import { sum } from '../core/lists.js';
import { ModelHistory } from '../train/models/history.js';
import { promotedRates, roundsOf } from './filter-rates.js';
import type { GraphBrowser, GraphCounts } from '../core/ports/graph.js';
import { BUILDERS, type Log } from '../core/ports/log.js';
import { DeadLetters } from '../log/dead-letters.js';

export interface Status extends GraphCounts {
  /** Revisions that `build` has processed, and those that still wait for it. */
  revisions: number;
  lag: number;
  deadLetters: number;
  /** By language, how many pages have text that was left out for not being English. The commonest comes first. */
  otherLanguages: Record<string, number>;
  model: { epoch: number; rounds: number };
  /** Summed over all epochs. */
  filter: { seen: number; dropped: number };
}

async function otherLanguages(graph: GraphBrowser): Promise<Status['otherLanguages']> {
  const rows = await graph.select(
    `MATCH (p:Page) WHERE p.otherLanguage IS NOT NULL
     RETURN p.otherLanguage AS language, count(*) AS pages ORDER BY pages DESC, language`,
  );
  return Object.fromEntries(rows.map(({ language, pages }) => [String(language), Number(pages)]));
}

export async function readStatus(
  log: Log,
  graph: GraphBrowser,
  { models, deadLetters } = { models: new ModelHistory(log), deadLetters: new DeadLetters(log) },
): Promise<Status> {
  const { consumed, lag } = await log.progress('revisions', BUILDERS);
  const [filter, letters] = [promotedRates(await models.catchUp()), await deadLetters.list()];
  const setAside = letters.filter(({ position }) => 'topic' in position && position.topic === 'revisions');
  return {
    revisions: Math.max(0, consumed - setAside.length),
    lag,
    deadLetters: (await deadLetters.waiting()).length,
    ...(await graph.counts()),
    otherLanguages: await otherLanguages(graph),
    model: { epoch: models.epoch, rounds: roundsOf(models).length },
    filter: { seen: sum(filter.map(({ seen }) => seen)), dropped: sum(filter.map(({ dropped }) => dropped)) },
  };
}
