import { setTimeout as sleep } from 'node:timers/promises';
import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream';
import { Observable } from 'rxjs';
import { OutageError } from '../../src/core/ports/errors.js';
import { retryAfterMs, unreachable } from './http.js';

/** After this much silence, the connection is probably dead. */
const STALLED_MS = 60_000;
const MAX_EVENT_CHARACTERS = 4 * 1024 * 1024;

/** The server did not take the request, and says that it never will. */
export class RefusedStream extends OutageError {}

async function open(
  url: URL,
  headers: Record<string, string>,
  signal: AbortSignal,
  onPause: () => void,
): Promise<ReadableStream<BufferSource>> {
  const response = await fetch(url, { headers: { ...headers, Accept: 'text/event-stream' }, signal }).catch(
    (error) => {
      throw unreachable(url, error);
    },
  );
  const { status, body } = response;
  if (response.ok && body && response.headers.get('content-type')?.startsWith('text/event-stream'))
    return body;
  await body?.cancel();
  const message = `${url.host} answered ${status} and no event stream`;
  if (status !== 429 && status < 500) throw new RefusedStream(message);
  onPause();
  await sleep(retryAfterMs(response, status === 429 || status === 503 ? undefined : 0), undefined, {
    signal,
  });
  throw new OutageError(message);
}

/**
 * One connection's events, after an `undefined` once it is open. Being cut off is its usual end, and completes it,
 * unless no event had come.
 */
export function serverSentEvents(
  url: URL,
  headers: Record<string, string>,
): Observable<EventSourceMessage | undefined> {
  return new Observable((subscriber) => {
    const connection = new AbortController();
    const watchdog = setTimeout(() => connection.abort(), STALLED_MS);
    const receive = async (): Promise<void> => {
      const body = await open(url, headers, connection.signal, () => clearTimeout(watchdog));
      subscriber.next(undefined);
      const events = body
        .pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream({ maxBufferSize: MAX_EVENT_CHARACTERS }), {
          signal: connection.signal,
        });
      let received = false;
      try {
        for await (const event of events) {
          received = true;
          watchdog.refresh();
          subscriber.next(event);
        }
      } catch (error) {
        if (!received && !connection.signal.aborted) throw unreachable(url, error);
      }
    };
    receive().then(
      () => subscriber.complete(),
      (error) => subscriber.error(error instanceof OutageError ? error : unreachable(url, error)),
    );
    return () => {
      clearTimeout(watchdog);
      connection.abort();
    };
  });
}
