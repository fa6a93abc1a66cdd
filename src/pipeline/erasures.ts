import { pack } from '../../schemas/codec.js';
import { Erasure } from '../../schemas/erasure.js';
import type { GroupsMessage } from '../../schemas/groups.js';
import type { Topic } from '../../schemas/topics.js';
import { digest } from '../facts/identity.js';
import { compareVersions, pageKey } from '../facts/version.js';
import type { PageHead } from '../ports/graph.js';
import type { Log, Message } from '../ports/log.js';
import { parseMessage, TopicFollower } from '../topic-follower.js';
import { pageFactsMessage } from './page-steps.js';
import { groupsTraces, letterTraces, pageFactsTraces, revisionTraces, type Trace } from './traces.js';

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
  if (topic === 'groups') return { key, value: pack({ v: 1, page, version } satisfies GroupsMessage) };
  const { timestamp, revisionId, kind } = version;
  return { key, value: Buffer.from(JSON.stringify({ ...page, revisionId, timestamp, kind })) };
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

/** Where a trace shows too little to tell, it is covered. */
function covers(erasure: Erasure, trace: Trace): boolean {
  const { version, scope } = erasure;
  const { timestamp = version.timestamp, revisionId = version.revisionId } = trace;
  if (!isOfPage(trace, erasure)) return false;
  if (scope === 'page') return compareVersions({ ...version, timestamp, revisionId }, version) <= 0;
  return trace.revisionId === undefined ? timestamp === version.timestamp : revisionId === version.revisionId;
}

/** All that purges have barred, as of the last `catchUp`. */
export class Erasures {
  readonly #byPage = new Map<string, Erasure[]>();
  readonly #follower: TopicFollower;

  constructor(log: Log) {
    this.#follower = new TopicFollower(log, 'erasures', (record) => this.add(parseMessage(Erasure, record)));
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
    return candidates?.find((erasure) => covers(erasure, trace));
  }

  barsLetter({ value }: Message): boolean {
    return this.#byPage.size > 0 && letterTraces(value).some((trace) => this.covering(trace));
  }

  /** The tombstone that must take the message's place, if it is barred. */
  replacement(topic: PageTopic, message: Message): Message | undefined {
    for (const trace of this.#suspectTraces(topic, message)) {
      const erasure = this.covering(trace);
      if (!erasure) continue;
      // A malformed record never was a version of its page, so it must not displace one.
      const { timestamp = '', revisionId = '' } = trace.refused ? erasure.version : trace;
      return tombstone(topic, { ...erasure, version: { ...erasure.version, timestamp, revisionId } });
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
