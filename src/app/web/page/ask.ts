import { useCallback, useEffect, useState } from 'preact/hooks';
import type { ApiResponse, CallName, ApiRequest } from '../api.js';

const TOKEN = 'factstream-token';

/** The server wants a token, or another one. */
export const NEEDS_TOKEN = 'factstream-needs-token';

export const keepToken = (token: string): void => sessionStorage.setItem(TOKEN, token);

export async function ask<Name extends CallName>(
  name: Name,
  input: ApiRequest<Name>,
): Promise<ApiResponse<Name>> {
  const token = sessionStorage.getItem(TOKEN);
  const response = await fetch(`api/${name}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify(input),
  }).catch(() => {
    throw new Error(
      'factstream does not answer. If its run has ended, start "factstream serve" with the same settings',
    );
  });
  if (response.status === 401) dispatchEvent(new Event(NEEDS_TOKEN));
  if (response.ok) return (await response.json()) as ApiResponse<Name>;
  const { error = `The server answered ${response.status}` } = (await response.json().catch(() => ({}))) as {
    error?: string;
  };
  throw new Error(error);
}

export interface Asked<T> {
  answer?: T;
  error?: string;
  again: () => void;
}

/** Asks whenever the input changes, and `everyMs` after each answer. With no input it asks nothing. */
export function useAnswer<Name extends CallName>(
  name: Name,
  input: ApiRequest<Name> | undefined,
  everyMs?: number,
): Asked<ApiResponse<Name>> {
  const key = JSON.stringify(input);
  const [state, setState] = useState<{ key?: string; answer?: ApiResponse<Name>; error?: string }>({});
  const [turn, setTurn] = useState(0);
  const again = useCallback(() => setTurn((turn) => turn + 1), []);
  useEffect(() => {
    let [isWanted, timer] = [true, 0];
    const settle = (outcome: typeof state): void => {
      if (!isWanted) return;
      setState((before) => ({ ...(before.key === key && { answer: before.answer }), key, ...outcome }));
      const whenSeen = (): void =>
        document.hidden ? void (timer = window.setTimeout(whenSeen, everyMs)) : again();
      if (everyMs) timer = window.setTimeout(whenSeen, everyMs);
    };
    if (input)
      ask(name, input).then(
        (answer) => settle({ answer }),
        (error: Error) => settle({ error: error.message }),
      );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [name, key, turn]);
  return { ...(input && state.key === key && state), again };
}
