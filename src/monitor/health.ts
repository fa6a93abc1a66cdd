import type { Heartbeat } from './activity.js';

/** A worker reports this often while it works, and this often while it is idle. */
export const BEAT_MS = { busy: 10_000, idle: 60_000 };
export const DEFAULT_STALL_SECONDS = 300;

export interface Health {
  healthy: boolean;
  /** Each says what to do. */
  problems: string[];
  /** The workers that are running. */
  workers: string[];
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
  const first = run.findLast((beat, i) => beat.time - (run[i - 1]?.time ?? -Infinity) > 2 * BEAT_MS.idle);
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
  const running = newest.filter(
    ({ ended, time }) => !ended && now - time < Math.max(stallMs, 2 * BEAT_MS.idle),
  );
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
  return { healthy: !problems.length, problems, workers: running.map(({ worker }) => worker) };
}
