import { attempt } from 'es-toolkit';
import { z } from 'zod';
import type { Limits } from '../gateway/limits.js';
import type { Call, RequestLog } from '../gateway/log.js';
import { ConnectionDropped } from '../gateway/replies.js';
import { inSeconds, measure, type HostedPage } from '../mediawiki/pages.js';
import { siteOf, type HostedSite } from '../mediawiki/titles.js';
import { StreamConnection } from './connection.js';
import { PAGE_CHANGE, pageChange, VISIBILITY_CHANGE, type SavedChange, type Event } from './events.js';
import { EventTopic } from './topic.js';

const DATA_CENTRES = ['eqiad', 'codfw'];

const Positions = z
  .object({
    topic: z.string(),
    partition: z.int(),
    offset: z.int().optional(),
    timestamp: z.int().optional(),
  })
  .refine(({ offset, timestamp }) => (offset ?? timestamp) !== undefined)
  .array()
  .nonempty();

const problem = (status: number, title: string, detail: string): Response =>
  Response.json({ status, title, detail }, { status });

/** EventStreams. The acts that damage a connection touch those that are open, and no later one. */
export class StandInStream {
  readonly #topics = new Map<string, EventTopic[]>();
  #connections: StreamConnection[] = [];
  #published = 0;
  #switchovers = 0;
  #frozenTime?: number;
  #lastChanged: Omit<HostedPage, 'latest'> = { id: 1, ns: 0, title: 'Example' };

  constructor(
    private readonly site: HostedSite,
    private readonly limits: Limits,
    private readonly log: RequestLog,
  ) {
    for (const name of [PAGE_CHANGE, VISIBILITY_CHANGE])
      this.#topics.set(
        name,
        DATA_CENTRES.map((centre) => new EventTopic(`${centre}.${name}`, limits.eventsPerTopic)),
      );
  }

  get connections(): number {
    return this.#open().length;
  }

  /** Even keys go through one data centre and odd keys through the other. */
  publish(stream: string, key: number, build: (time: number) => Event): void {
    const id = `00000000-0000-4000-8000-${String(++this.#published).padStart(12, '0')}`;
    const topic = this.#topics.get(stream)?.[(key + this.#switchovers) % DATA_CENTRES.length];
    topic?.append({ time: this.#frozenTime ?? Date.now(), stream, id, build });
    for (const connection of this.#open()) connection.wake();
  }

  publishChange(site: HostedSite, change: SavedChange): void {
    if (site === this.site) this.#lastChanged = change.page;
    this.publish(PAGE_CHANGE, change.page.id, (time) => pageChange(site, change, time));
  }

  /** An event that passes for an edit of the page that last changed, but for its `meta.domain`. */
  canary(): void {
    this.#publishFalseEdit({ ...this.site, domain: 'canary' }, this.#lastChanged);
  }

  /** Another wiki's edit, by default to a page with the id of the one that last changed here. */
  foreign({
    wiki = this.site.id === 'dewiki' ? 'frwiki' : 'dewiki',
    pageId = this.#lastChanged.id,
  } = {}): void {
    this.#publishFalseEdit(siteOf(wiki), { id: pageId, ns: 0, title: 'Anderswo' });
  }

  /** Gives every event of `act` one timestamp. */
  sameMillisecond(act: () => void): void {
    this.#frozenTime = Date.now();
    act();
    this.#frozenTime = undefined;
  }

  /** Swaps the data centres, so that a page's later events can overtake its earlier ones. */
  switchover(): void {
    this.#switchovers++;
  }

  /** Lets the whole history expire. */
  expire(): void {
    for (const topic of [...this.#topics.values()].flat()) topic.trim(0);
  }

  /** Ends the response cleanly, now or `after` so many more events. */
  cut({ after = 0 } = {}): void {
    for (const connection of this.#open()) connection.cut(after);
  }

  drop(): void {
    for (const connection of this.#open()) connection.fail(new ConnectionDropped());
  }

  error(): void {
    const data = JSON.stringify({ name: 'KafkaError', message: 'Local: Broker transport failure' });
    for (const connection of this.#open()) connection.interject(`event: error\ndata: ${data}\n\n`);
    this.cut();
  }

  stall(): void {
    for (const connection of this.#open()) connection.isStalled = true;
  }

  connect(names: string[], { params: { since }, headers }: Call, signal: AbortSignal): Response {
    const unknown = names.filter((name) => !this.#topics.has(name));
    if (unknown.length > 0) return problem(400, 'Stream Not Found', `Invalid streams: ${unknown.join()}`);
    const timestamp = since ? (/^\d+$/.test(since) ? Number(since) : Date.parse(since)) : undefined;
    if (Number.isNaN(timestamp)) return problem(400, 'Invalid timestamp', `since=${since}`);
    const lastId = headers['last-event-id'];
    const [, positions] = attempt(() => Positions.parse(JSON.parse(lastId ?? '')));
    if (lastId && !positions) return problem(400, 'Invalid Last-Event-ID', lastId);
    if (this.connections >= this.limits.streamConnections) {
      this.log.violation('stream-connections', 'events', `${this.connections + 1} at once`);
      return problem(429, 'Too Many Concurrent Connections From Your Client IP', 'Close one first.');
    }

    const assignments = names
      .flatMap((name) => this.#topics.get(name) ?? [])
      .map((topic) => ({
        topic,
        offset: topic.seek(positions ? positions.find((one) => one.topic === topic.name) : { timestamp }),
      }));
    const connection = new StreamConnection(assignments, this.limits);
    signal.addEventListener('abort', () => connection.fail(signal.reason));
    this.#connections = [...this.#open(), connection];
    return new Response(connection.body, { headers: { 'content-type': 'text/event-stream; charset=utf-8' } });
  }

  #publishFalseEdit(site: HostedSite, page: Omit<HostedPage, 'latest'>): void {
    const id = 2_000_000_000 + this.#published;
    const revision = { timestamp: inSeconds(Date.now()), ...measure('') };
    this.publishChange(site, {
      kind: 'edit',
      page: { ...page, latest: { ...revision, id, parentId: id - 1 } },
      before: { ...page, latest: { ...revision, id: id - 1, parentId: 0 } },
    });
  }

  #open(): StreamConnection[] {
    return this.#connections.filter(({ isOpen }) => isOpen);
  }
}
