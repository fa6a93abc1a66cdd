import { useCallback, useEffect, useState } from 'preact/hooks';
import type { ApiResponse, CallName, ApiRequest } from '../api.js';
import { keptIn, Store, useStore } from './store.js';

export const token = keptIn(sessionStorage, 'bearer', '');
/** The server wants a token, or another one. */
export const isLocked = new Store(false);

/** Counts the changes to the graph that were made from this page, beyond verdicts. */
export const mendings = new Store(0);

/** An answer that is not the one asked for. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly body: { error?: string },
  ) {
    super(body.error ?? `The server answered ${status}`);
  }
}

export async function ask<Name extends CallName>(
  name: Name,
  input: ApiRequest<Name>,
  patienceMs?: number,
): Promise<ApiResponse<Name>> {
  const bearer = token.value;
  const response = await fetch(`api/${name}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(bearer && { authorization: `Bearer ${bearer}` }) },
    body: JSON.stringify(input),
    signal: patienceMs ? AbortSignal.timeout(patienceMs) : undefined,
  }).catch(({ name }: Error) => {
    throw new Error(
      name === 'TimeoutError'
        ? 'factstream is slow to answer. It may be frozen, or very busy'
        : 'factstream does not answer. If its run has ended, start "factstream serve" with the same settings',
    );
  });
  if (response.status === 401 && bearer === token.value) isLocked.set(true);
  if (response.ok) return (await response.json()) as ApiResponse<Name>;
  throw new Refusal(response.status, (await response.json().catch(() => ({}))) as object);
}

export interface Asked<T> {
  /** Only ever to the present input. */
  answer?: T;
  error?: string;
  /** The newest answer to any input, for a view that should not blink while it waits. */
  last?: T;
  again: () => void;
}

interface Asking {
  /** How long after each answer to ask again. */
  everyMs?: number;
  patienceMs?: number;
  /** Whether to ask again once the graph was mended. */
  follows?: boolean;
}

/** Asks whenever the input changes. With no input it asks nothing. */
export function useAnswer<Name extends CallName>(
  name: Name,
  input: ApiRequest<Name> | undefined,
  { everyMs, patienceMs, follows }: Asking = {},
): Asked<ApiResponse<Name>> {
  const key = JSON.stringify(input);
  const [state, setState] = useState<Omit<Asked<ApiResponse<Name>>, 'again'> & { key?: string }>({});
  const [turn, setTurn] = useState(0);
  const mended = useStore(mendings);
  const again = useCallback(() => setTurn((turn) => turn + 1), []);
  useEffect(() => {
    let [isWanted, timer] = [true, 0];
    const settle = (outcome: typeof state): void => {
      if (!isWanted) return;
      setState(({ last, ...before }) => ({
        ...(before.key === key && { answer: before.answer }),
        last: outcome.answer ?? last,
        key,
        ...outcome,
      }));
      const whenSeen = (): void =>
        document.hidden ? void (timer = window.setTimeout(whenSeen, everyMs)) : again();
      if (everyMs) timer = window.setTimeout(whenSeen, everyMs);
    };
    if (input)
      ask(name, input, patienceMs).then(
        (answer) => settle({ answer }),
        (error: Error) => settle({ error: error.message }),
      );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [name, key, turn, follows && mended]);
  return { ...(input && state.key === key && state), last: state.last, again };
}
