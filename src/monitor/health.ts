import type { Heartbeat } from './activity.js';

/** A worker reports this often, also while it is idle, or a killed one would pass for idle. */
export const BEAT_MS = 10_000;
const SILENT_MS = 3 * BEAT_MS;
/** A worker that has not reported for this long was not running. */
const GONE_MS = 120_000;
export const DEFAULT_STALL_SECONDS = 300;

export interface Health {
  healthy: boolean;
  /** Each says what to do. */
  problems: string[];
  /** The workers that are running. */
  workers: string[];
  /** Those that stopped reporting, and did not say that they ended: killed or frozen. Each has its last report's time. */
  silent: { worker: string; time: number }[];
}

const progressed = ({ done }: Heartbeat): boolean =>
  done.read + done.built + done.refreshed + done.deadLetters > 0;

const wikiLag = (beat?: Heartbeat): number => beat?.wikiLagSeconds ?? 0;

/** Whether the newest beats have all been so, for this long. Time in which no worker ran does not count. */
function hasLasted(
  beats: readonly Heartbeat[],
  holds: (beat: Heartbeat) => boolean,
  now: number,
  ms: number,
): boolean {
  const run = beats.slice(beats.findLastIndex((beat) => !holds(beat)) + 1);
  const first = run.findLast((beat, i) => beat.time - (run[i - 1]?.time ?? -Infinity) > GONE_MS);
  return first !== undefined && now - first.time >= ms;
}

/** A system with nothing to do is healthy. It turns red when work waits and nothing comes of it. */
export function healthOf(
  beats: readonly Heartbeat[],
  lag: number,
  now: number,
  stallSeconds = DEFAULT_STALL_SECONDS,
): Health {
  const stallMs = stallSeconds * 1000;
  const newest = [...new Map(beats.map((beat) => [beat.worker, beat])).values()];
  const running = newest.filter(({ ended, time }) => !ended && now - time < Math.max(stallMs, GONE_MS));
  const builders = beats.filter(({ worker }) => /^(?:run|build)-/.test(worker));
  const problems: string[] = [];

  const waiting = `${lag} ${lag === 1 ? 'revision waits' : 'revisions wait'}`;
  if (lag && !running.some((beat) => builders.includes(beat)))
    problems.push(`${waiting}, and no builder runs: start "factstream run" or "factstream build"`);
  else if (
    lag &&
    hasLasted(builders, (beat) => beat.lag > 0 && !beat.done.built && !beat.done.deadLetters, now, stallMs)
  )
    problems.push(
      `${waiting}, and none was built in ${stallSeconds} s: read the builders' logs, or run "factstream doctor"`,
    );

  const follower = beats.findLast(({ wikiLagSeconds }) => wikiLagSeconds !== undefined)?.worker;
  if (newest.some((beat) => beat.worker === follower && !beat.ended && !running.includes(beat)))
    problems.push(`${follower} followed a wiki, and has died: start it again`);

  for (const { worker, outage } of running) {
    const own = beats.filter((beat) => beat.worker === worker);
    const isStuck = (holds: (beat: Heartbeat) => boolean): boolean =>
      hasLasted(own, (beat) => holds(beat) && !progressed(beat), now, stallMs);
    // A narrow scope may have no page in a long stretch of the wiki's history.
    const gaining = new Set(own.filter((beat, i) => wikiLag(beat) < wikiLag(own[i - 1])));
    if (isStuck((beat) => beat.outage !== undefined))
      problems.push(`${worker} waits for a service: ${outage}`);
    else if (isStuck((beat) => wikiLag(beat) > stallSeconds && !gaining.has(beat)))
      problems.push(
        `${worker} is behind its wiki, and read nothing in ${stallSeconds} s: run "factstream doctor" with its settings`,
      );
  }
  // One that died long ago is no news once others have run since.
  const silent = newest
    .filter((beat) => running.includes(beat) || (beat === beats.at(-1) && !beat.ended))
    .filter(({ time }) => now - time > SILENT_MS)
    .map(({ worker, time }) => ({ worker, time }));
  return { healthy: !problems.length, problems, workers: running.map(({ worker }) => worker), silent };
}
