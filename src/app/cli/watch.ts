import { fromEvent, lastValueFrom, merge, takeUntil, takeWhile, tap } from 'rxjs';
import { readStatus } from '../../monitor/status.js';
import { describeStatus } from '../format.js';
import type { Stream } from '../streams.js';
import { Tally } from '../tally.js';
import type { Terminal } from './terminal.js';

const [REDRAW_MS, LOG_MS] = [200, 30_000];

export const STOP_SIGNAL = merge(fromEvent(process, 'SIGINT'), fromEvent(process, 'SIGTERM'));

interface Watching {
  /** The stream has no end of its own, so a signal is the proper way to stop it. */
  endless: boolean;
  strict?: boolean;
}

/** Runs a stream to its end or to a signal, with progress and a closing summary. Gives the exit code. */
export async function watch(
  { events, stores }: Stream,
  terminal: Terminal,
  { endless, strict }: Watching,
): Promise<number> {
  const { logger } = terminal;
  const tally = new Tally(logger);
  const started = performance.now();
  let [stopped, logged] = [false, String(tally)];
  const ticker = terminal.interactive
    ? setInterval(() => terminal.showProgress(String(tally)), REDRAW_MS)
    : setInterval(() => logged !== String(tally) && logger.info((logged = String(tally))), LOG_MS);
  const signal = STOP_SIGNAL.pipe(tap(() => (stopped = true)));

  try {
    const watched = events.pipe(
      tap((event) => tally.note(event)),
      takeWhile(({ type }) => !(endless && strict && type === 'dead-letter')),
      takeUntil(signal),
    );
    await lastValueFrom(watched, { defaultValue: undefined });
  } finally {
    clearInterval(ticker);
    terminal.showProgress('');
  }

  const seconds = Math.round((performance.now() - started) / 1000);
  logger.info(`${stopped ? 'Stopped' : 'Done'} after ${seconds} s: ${String(tally)}`);
  if (stopped && !endless) logger.info('The same command resumes from here');
  // A signal may have come in an outage, when the status could not be read.
  if (stores && !stopped)
    logger.info(`In all: ${describeStatus(await readStatus(stores.log, stores.graph)).join('; ')}`);
  const failed = strict && tally.deadLetters > 0;
  if (failed) logger.error('There were dead letters, and --strict is set');
  return failed || (stopped && !endless) ? 1 : 0;
}
