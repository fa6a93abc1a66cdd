import type { EventSourceMessage } from 'eventsource-parser';
import { LRUCache } from 'lru-cache';
import { catchError, concat, defer, EMPTY, endWith, map, of, switchMap, timer, type Observable } from 'rxjs';
import type { FeedPosition } from '../../schemas/following.js';
import { OutageError, UsageError } from '../../src/ports/errors.js';
import type { Logger } from '../../src/ports/logger.js';
import type { Change, ChangeBatch, ChangeFeed } from '../../src/ports/wiki.js';
import { changesOf, Envelope, STREAMS, type Followed } from './events.js';
import { RefusedStream, serverSentEvents } from './server-sent-events.js';
import { StreamCursor } from './stream-cursor.js';

/** A server with history to send does not pause, so after this much silence we are at its live end. */
const QUIET_MS = 2000;
/** But it may take a while to find where to start. */
const SEEKING_MS = 10_000;
const REMEMBERED_EVENTS = 10_000;

/** Wikimedia's EventStreams: the changes of all its wikis, as server-sent events. */
export class EventStreams implements ChangeFeed {
  readonly name: string;
  readonly historyMs = 7 * 24 * 60 * 60 * 1000;
  readonly #seen = new LRUCache<string, true>({ max: REMEMBERED_EVENTS });
  #proven = false;

  constructor(
    server: URL,
    private readonly followed: Followed,
    private readonly userAgent: string,
    private readonly logger: Logger,
  ) {
    const root = server.pathname.replace(/\/v2\/stream.*$|\/$/, '');
    this.name = `${server.origin}${root}/v2/stream/${STREAMS.join(',')}`;
  }

  read(position: FeedPosition): Observable<ChangeBatch> {
    return defer(() => {
      const cursor = new StreamCursor(position);
      const lastEventId = cursor.lastEventId();
      const headers = { 'User-Agent': this.userAgent, ...(lastEventId && { 'Last-Event-ID': lastEventId }) };
      let { time } = position;
      let quietMs = SEEKING_MS;
      const batch = (changes: Change[], until: number): ChangeBatch => ({
        changes,
        position: { time: (time = Math.max(time, until)), cursor: String(cursor) },
      });
      return serverSentEvents(new URL(`?since=${cursor.since}`, this.name), headers).pipe(
        map((message) => {
          this.#proven = true;
          if (message) quietMs = QUIET_MS;
          return message ? batch(...this.#take(message, cursor)) : batch([], time);
        }),
        // Silence after the end of the connection tells nothing.
        endWith(undefined),
        switchMap((last) =>
          last ? concat(of(last), timer(quietMs).pipe(map(() => batch([], Date.now())))) : EMPTY,
        ),
        catchError((error) => {
          if (!(error instanceof RefusedStream) || this.#proven) throw error;
          throw new UsageError(`${error.message}: --events must be the root of an EventStreams server`);
        }),
      );
    });
  }

  #take({ event, id, data }: EventSourceMessage, cursor: StreamCursor): [changes: Change[], time: number] {
    if (event === 'error') throw new OutageError(`The event stream of ${new URL(this.name).host} failed`);
    try {
      const json: unknown = JSON.parse(data);
      const envelope = Envelope.parse(json);
      const { meta } = envelope;
      const changes = meta.id && this.#seen.has(meta.id) ? [] : changesOf(envelope, json, this.followed);
      if (id) cursor.advance(id);
      if (meta.id && changes.length) this.#seen.set(meta.id, true);
      return [changes, meta.dt];
    } catch {
      // Not its text, which may hold what is later suppressed.
      this.logger.warn(`Skipped an event that can't be read, at ${id ?? 'an unknown position'}`);
      return [[], 0];
    }
  }
}
