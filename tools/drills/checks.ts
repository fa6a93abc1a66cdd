import { difference, pickBy } from 'es-toolkit';
import { unpack } from '../../schemas/codec.js';
import { GroupsMessage } from '../../schemas/groups.js';
import type { Revision } from '../../schemas/revision.js';
import type { PageHead } from '../../src/core/ports/graph.js';
import type { Log } from '../../src/core/ports/log.js';
import { pageKey } from '../../src/core/version.js';
import { DeadLetters } from '../../src/log/dead-letters.js';
import type { Deployment } from './deployment.js';
import { lastOfEachPage } from './input.js';

/** What a worker may hold, after a full collection, beyond what it held at its first write with a model. */
const MOST_GROWTH_MB = 32;
/** Against the undisturbed run's. */
const MOST_RSS_RATIO = 1.5;

export type Check = 'input' | 'facts' | 'letters' | 'samples' | 'growth' | 'rss' | 'groups' | 'page-facts';

/** The lines of `export`, and what the workers' memory did. */
export interface Measured {
  facts: string[];
  isSampled: boolean;
  growthMb: number;
  rssMb: number;
}

export async function measure({ wiring, workers }: Deployment): Promise<Measured> {
  const facts = [];
  for await (const fact of (await wiring.graphReader()).activeFacts()) facts.push(JSON.stringify(fact));
  const samples = workers.map(({ memory }) => memory);
  const most = (bytes: number[]): number => Math.round(Math.max(0, ...bytes) / 2 ** 20);
  return {
    facts,
    isSampled: samples.some((own) => own.length > 1),
    growthMb: most(samples.flatMap((own) => own.map(({ live }) => live - (own[0]?.live ?? live)))),
    rssMb: most(samples.flat().map(({ rss }) => rss)),
  };
}

async function unsent(log: Log, topic: 'groups' | 'page-facts', owed: Revision[]): Promise<string | false> {
  const missing = new Set(
    owed.map((revision) => `${pageKey(revision)} ${revision.revisionId} ${revision.kind}`),
  );
  for await (const { value } of log.scan(topic)) {
    const { page, version } =
      topic === 'groups' ? unpack(GroupsMessage, value) : (JSON.parse(String(value)) as PageHead);
    missing.delete(`${pageKey(page)} ${version.revisionId} ${version.kind}`);
  }
  return missing.size > 0 && `${missing.size} revisions never reached ${topic}`;
}

/** All the ways in which a drill's end differs from an undisturbed run's. */
export async function complaints(
  log: Log,
  revisions: Revision[],
  { facts, isSampled, growthMb, rssMb }: Measured,
  undisturbed: Measured,
): Promise<Partial<Record<Check, string | false>>> {
  const [missing, extra] = [difference(undisturbed.facts, facts), difference(facts, undisturbed.facts)];
  const letters = await new DeadLetters(log).list();
  const found: Record<Check, string | false> = {
    input: !undisturbed.facts.length && 'the undisturbed run found no fact',
    facts:
      facts.join() !== undisturbed.facts.join() &&
      `${missing.length} facts are missing, and ${extra.length} are extra`,
    letters: letters.length > 0 && `${letters.length} dead letters, the first because ${letters[0]?.reason}`,
    samples: !isSampled && "no worker's memory was measured twice",
    growth: growthMb > MOST_GROWTH_MB && `a worker's live memory grew by ${growthMb} MB`,
    rss:
      rssMb > MOST_RSS_RATIO * undisturbed.rssMb &&
      `a worker took ${rssMb} MB, against ${undisturbed.rssMb} MB undisturbed`,
    // Of a page's revisions in one batch, only the newest teaches.
    groups: await unsent(log, 'groups', lastOfEachPage(revisions)),
    'page-facts': await unsent(log, 'page-facts', revisions),
  };
  return pickBy(found, Boolean);
}
