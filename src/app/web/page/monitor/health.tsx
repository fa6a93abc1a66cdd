import type { JSX } from 'preact';
import type { Health } from '../../../../monitor/health.js';
import { linkTo } from '../address.js';
import { useAnswer } from '../ask.js';
import { moment } from '../parts.js';

/** A frozen server takes the request, and never answers it. */
const POLLING = { everyMs: 5000, patienceMs: 5000 };

export const describeSilence = ({ worker, time }: Health['silent'][number]): string =>
  `Nothing has been heard from ${worker} since ${moment(time)}. It was killed or is frozen: start it again`;

export function describeWorkers({ workers, silent }: Health): string {
  const heard = workers.filter((name) => !silent.some(({ worker }) => worker === name));
  return heard.length ? `Running: ${heard.join(', ')}.` : 'No worker runs.';
}

function stateOf({ healthy, silent, workers }: Health): string {
  if (!healthy) return 'Stalled';
  if (silent.length) return 'Silent';
  return workers.length ? 'Running' : 'Idle';
}

export function HealthLight(): JSX.Element {
  const { answer, error } = useAnswer('health', {}, POLLING);
  const state = error ? 'Unreachable' : answer && stateOf(answer);
  return (
    <a class={`health ${state?.toLowerCase()}`} href={linkTo('monitor')} title={error} aria-live="polite">
      {state}
    </a>
  );
}
