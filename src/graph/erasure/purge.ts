import { pageKey } from '../../core/version.js';
import type { PurgeableCache } from '../../core/ports/purgeable-cache.js';
import type { EraseResult } from '../../core/ports/graph.js';
import type { Log } from '../../core/ports/log.js';
import { isSettled, letterId, removeLetters } from '../../log/dead-letters.js';
import { Erasures, PAGE_TOPICS, tombstone } from './erasures.js';
import { planPurge, type PurgePlan, type Stores } from './plan-purge.js';
import { letterTraces } from '../../log/traces.js';
import { groupsTraces } from './output-traces.js';

interface PurgePorts extends Stores {
  caches: PurgeableCache[];
}

export interface PurgeReport extends PurgePlan {
  graph: EraseResult & { scrubbed: boolean };
  /** Whether the training buffer held what was purged. */
  buffered: boolean;
  /** The anonymous ones show no page, so they stay. */
  deadLetters: { erased: number; anonymous: number };
  /** How many records were overwritten. Absent where the log can change none. */
  records?: number;
}

async function eraseLetters(log: Log, barred: Erasures): Promise<PurgeReport['deadLetters']> {
  const [erased, anonymous] = [new Set<string>(), new Set<string>()];
  for await (const record of log.read('dead-letters')) {
    const isAnonymous = !letterTraces(record.value).length;
    // Format 1 only hid the letters that it dropped, and nobody can list them to drop them again.
    if (barred.barsLetter(record) || (isAnonymous && isSettled(record))) erased.add(letterId(record));
    else if (isAnonymous) anonymous.add(letterId(record));
  }
  if (erased.size)
    await removeLetters(log, (letter) => erased.has(letterId(letter)) || barred.barsLetter(letter));
  return { erased: erased.size, anonymous: [...anonymous].filter((id) => !erased.has(id)).length };
}

async function overwriteRecords({ rewriter }: Log, barred: Erasures): Promise<number | undefined> {
  if (!rewriter) return undefined;
  let records = 0;
  for (const topic of PAGE_TOPICS) {
    records += await rewriter.overwrite(topic, (record) => barred.replacement(topic, record));
  }
  await rewriter.scrub();
  return records;
}

/**
 * Erases a page, or one revision of it. The erasure is recorded first, so that workers let no more of it through
 * and a purge that was cut short can be run again by the same name. Every later step is safe to repeat.
 */
export async function purge(ports: PurgePorts, name: string, revisionId?: string): Promise<PurgeReport> {
  const { log, graph, buffer, caches } = ports;
  const plan = await planPurge(ports, name, revisionId);
  const { erasure } = plan;
  const { page, version } = erasure;
  const barred = new Erasures(log);
  barred.add(erasure);
  const buffered = buffer.sample().some((held) => groupsTraces(held).some((trace) => barred.covering(trace)));

  await log.append('erasures', [{ key: pageKey(page), value: Buffer.from(JSON.stringify(erasure)) }]);
  const erased = await graph.erasePage({ page, version });
  for (const topic of ['groups', 'page-facts'] as const) await log.append(topic, [tombstone(topic, erasure)]);
  buffer.put({ v: 2, page, version });
  buffer.scrub();
  for (const cache of caches) cache.forget(page, revisionId);
  const scrubbed = await graph.scrub();
  // The log comes last, to catch what a worker was appending just as the erasure was recorded.
  const deadLetters = await eraseLetters(log, barred);
  const records = await overwriteRecords(log, barred);
  return { ...plan, graph: { ...erased, scrubbed }, buffered, deadLetters, records };
}
