import { pack } from '../../../schemas/codec.js';
import { Erasure } from '../../../schemas/erasure.js';
import type { GroupsMessage } from '../../../schemas/groups.js';
import type { Topic } from '../../../schemas/topics.js';
import type { PageVersion } from '../../../schemas/version.js';
import { digest } from '../../core/identity.js';
import { isAhead, pageKey } from '../../core/version.js';
import type { PageHead } from '../../core/ports/graph.js';
import type { Log, Message } from '../../core/ports/log.js';
import { parseMessage, TopicFollower } from '../../log/topic-follower.js';
import { justAfter } from '../../log/arrival.js';
import { barPage, bars, readHistory } from './barring.js';
import { letterId } from '../../log/dead-letters.js';
import { pageFactsMessage } from '../page-steps.js';
import { headTrace, letterTraces, revisionTraces, type Trace } from '../../log/traces.js';
import { groupsTraces, pageFactsTraces } from './output-traces.js';

/** The topics whose records each hold one version of a page. */
export const PAGE_TOPICS = ['revisions', 'groups', 'page-facts'] as const;
export type PageTopic = (typeof PAGE_TOPICS)[number];

export function isPageTopic(topic: Topic): topic is PageTopic {
  return PAGE_TOPICS.some((each) => each === topic);
}

/** A suppression in the topic's own format. */
export function tombstone(topic: PageTopic, { page, version }: PageHead): Message {
  const key = pageKey(page);
  if (topic === 'page-facts') return pageFactsMessage({ page, version, facts: [] });
  if (topic === 'groups') return { key, value: pack({ v: 2, page, version } satisfies GroupsMessage) };
  const { timestamp, revisionId, kind, arrival, snapshot } = version;
  const factstream = arrival || snapshot ? { arrival, snapshot } : undefined;
  return { key, value: Buffer.from(JSON.stringify({ ...page, revisionId, timestamp, kind, factstream })) };
}

/** A trace with no page id goes by its title. */
export function isOfPage(trace: Trace, { page, titles }: Pick<Erasure, 'page' | 'titles'>): boolean {
  const { key, source = page.source, pageId, title } = trace;
  if (key !== undefined) return key === pageKey(page);
  if (source !== page.source) return false;
  return pageId === undefined
    ? title !== undefined && titles.includes(digest(title))
    : pageId === page.pageId;
}

/** Format 1 barred a frozen page up to its mistyped time. This bars what that purge had before it. */
async function thawed(log: Log, erasure: Erasure): Promise<Erasure> {
  const at = Date.parse(erasure.at);
  if (erasure.scope !== 'page' || !isAhead(erasure.version.timestamp, at)) return erasure;
  const history = await readHistory(log, (trace) => isOfPage(trace, erasure), at);
  return { ...erasure, ...barPage(history, [headTrace(erasure)], [], at) };
}

/** The version of the suppression that stands in for a barred one. */
function standIn({ version, scope }: Erasure, trace: Trace): PageVersion {
  const { timestamp = '', revisionId = '', arrival, snapshot } = trace;
  // A malformed record never was a version of its page, so it must not displace one.
  if (trace.refused) return version;
  // Nor may a replay of a purged page displace a revision that has come since.
  const place = scope === 'page' ? { arrival: version.arrival ?? justAfter() } : { arrival, snapshot };
  return { timestamp, revisionId, kind: 'suppress', epoch: 0, ...place };
}

/** All that purges have barred, as of the last `catchUp`. */
export class Erasures {
  readonly #byPage = new Map<string, Erasure[]>();
  readonly #follower: TopicFollower;

  constructor(log: Log) {
    this.#follower = new TopicFollower(log, 'erasures', async (record) =>
      this.add(await thawed(log, parseMessage(Erasure, record))),
    );
  }

  catchUp(): Promise<void> {
    return this.#follower.catchUp();
  }

  add(erasure: Erasure): void {
    const key = pageKey(erasure.page);
    this.#byPage.set(key, [...(this.#byPage.get(key) ?? []), erasure]);
  }

  all(): Erasure[] {
    return [...this.#byPage.values()].flat();
  }

  covering(trace: Trace): Erasure | undefined {
    const candidates = trace.key === undefined ? this.all() : this.#byPage.get(trace.key);
    return candidates?.find((erasure) => isOfPage(trace, erasure) && bars(erasure, trace));
  }

  barsLetter(letter: Message): boolean {
    if (!this.#byPage.size) return false;
    const id = letterId(letter);
    return (
      letterTraces(letter.value).some((trace) => this.covering(trace)) ||
      this.all().some(({ letters }) => letters?.includes(id))
    );
  }

  /** The tombstone that must take the message's place, if it is barred. */
  replacement(topic: PageTopic, message: Message): Message | undefined {
    for (const trace of this.#suspectTraces(topic, message)) {
      const erasure = this.covering(trace);
      if (erasure) return tombstone(topic, { page: erasure.page, version: standIn(erasure, trace) });
    }
    return undefined;
  }

  /** Only `revisions` has outside producers, so on the other topics the key spares reading the value. */
  #suspectTraces(topic: PageTopic, { key, value }: Message): Trace[] {
    if (topic === 'revisions')
      return this.#byPage.size ? revisionTraces(new TextDecoder().decode(value)) : [];
    if (!this.#byPage.has(key)) return [];
    return topic === 'groups' ? groupsTraces(value) : pageFactsTraces(value);
  }
}
