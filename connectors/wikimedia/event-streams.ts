import type { EventSourceMessage } from 'eventsource-parser';
import { LRUCache } from 'lru-cache';
import {
  catchError,
  concat,
  defer,
  EMPTY,
  endWith,
  first,
  interval,
  map,
  of,
  switchMap,
  type Observable,
} from 'rxjs';
import type { FeedPosition } from '../../schemas/following.js';
import { OutageError, UsageError } from '../../src/core/ports/errors.js';
import type { Logger } from '../../src/core/ports/logger.js';
import type { WikiChange, ChangeBatch, ChangeFeed } from '../../src/core/ports/wiki.js';
import { changesOf, Envelope, isRecentEdit, STREAMS, type Followed } from './events.js';
import { RefusedStream, serverSentEvents } from './server-sent-events.js';
import { StreamClock } from './stream-clock.js';
import { StreamCursor } from './stream-cursor.js';

/** A server with history to send does not pause, so after this much silence we are at its live end. */
const QUIET_MS = 2000;
/** But until it has sent a recent edit, it may be seeking, or the network may have stalled. */
const SEEKING_MS = 10_000;
const TICK_MS = 250;
const REMEMBERED_EVENTS = 10_000;

export interface StreamServer {
  url: URL;
  /** It has many edits every second, as Wikimedia's has, so silence is a stall and never its live end. */
  isBusy: boolean;
}

/** Counts ticks, since one timer would also run out while this process was too busy to read. */
function silence(ms: number): Observable<number> {
  return interval(TICK_MS).pipe(first((tick) => (tick + 1) * TICK_MS >= ms));
}

/** Wikimedia's EventStreams: the changes of all its wikis, as server-sent events. */
export class EventStreams implements ChangeFeed {
  readonly name: string;
  readonly historyMs = 7 * 24 * 60 * 60 * 1000;
  readonly #seen = new LRUCache<string, true>({ max: REMEMBERED_EVENTS });
  #proven = false;

  constructor(
    private readonly server: StreamServer,
    private readonly followed: Followed,
    private readonly userAgent: string,
    private readonly logger: Logger,
  ) {
    const root = server.url.pathname.replace(/\/v2\/stream.*$|\/$/, '');
    this.name = `${server.url.origin}${root}/v2/stream/${STREAMS.join(',')}`;
  }

  read(position: FeedPosition): Observable<ChangeBatch> {
    return defer(() => {
      const [cursor, clock] = [new StreamCursor(position), new StreamClock(position.time)];
      const lastEventId = cursor.lastEventId();
      const headers = { 'User-Agent': this.userAgent, ...(lastEventId && { 'Last-Event-ID': lastEventId }) };
      let quietMs = SEEKING_MS;
      const batch = (changes: WikiChange[] = []): ChangeBatch => ({
        changes,
        position: { time: clock.now, cursor: String(cursor) },
      });
      const liveEnd = (): ChangeBatch => {
        clock.catchUp();
        return batch();
      };
      return serverSentEvents(new URL(`?since=${cursor.since}`, this.name), headers).pipe(
        map((message) => {
          this.#proven = true;
          const event = message && this.#take(message, cursor);
          if (!event) return batch();
          const { topic = '', partition = 0, dt } = event.envelope.meta;
          clock.hear(`${topic} ${partition}`, dt);
          if (isRecentEdit(event.envelope)) quietMs = QUIET_MS;
          return batch(event.changes);
        }),
        // Silence after the end of the connection tells nothing.
        endWith(undefined),
        switchMap((last) =>
          last ? concat(of(last), this.server.isBusy ? EMPTY : silence(quietMs).pipe(map(liveEnd))) : EMPTY,
        ),
        catchError((error) => {
          if (!(error instanceof RefusedStream) || this.#proven) throw error;
          throw new UsageError(`${error.message}: --events must be the root of an EventStreams server`);
        }),
      );
    });
  }

  #take(
    { event, id, data }: EventSourceMessage,
    cursor: StreamCursor,
  ): { envelope: Envelope; changes: WikiChange[] } | undefined {
    if (event === 'error') throw new OutageError(`The event stream of ${new URL(this.name).host} failed`);
    try {
      const json: unknown = JSON.parse(data);
      const envelope = Envelope.parse(json);
      const { meta } = envelope;
      const changes = meta.id && this.#seen.has(meta.id) ? [] : changesOf(envelope, json, this.followed);
      if (id) cursor.advance(id);
      if (meta.id && changes.length) this.#seen.set(meta.id, true);
      return { envelope, changes };
    } catch {
      // Not its text, which may hold what is later suppressed.
      this.logger.warn(`Skipped an event that can't be read, at ${id ?? 'an unknown position'}`);
      return undefined;
    }
  }
}
