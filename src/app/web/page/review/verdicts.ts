import { useEffect } from 'preact/hooks';
import type { Verdict } from '../../../../../schemas/verdict.js';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import type { Standing } from '../../../../graph/review/standing.js';
import type { ApiResponse } from '../../api.js';
import type { ShownJudged } from '../../verdict-calls.js';
import { ask } from '../ask.js';
import { keptIn, Store, useStore } from '../store.js';

/** A verdict that the server has not yet confirmed. */
export interface Unsaved {
  id: string;
  /** The fact, in words. */
  name: string;
  verdict: Verdict | null;
  /** The one that the page showed. */
  seen: Verdict | null;
  /** By which the server knows it, if it is sent again. */
  turn: string;
}

/** In the order given. It outlasts a reload, and is then sent again. */
export const unsaved = keptIn<Unsaved[]>(sessionStorage, 'unsaved', []);

/** Why the first of them was not saved. The others wait. `standing` is another reviewer's, who came first. */
export const failure = new Store<{ message: string; standing?: Standing } | undefined>(undefined);

/** What the server has told of facts since their list was asked for. */
const standings = new Store<ReadonlyMap<string, Standing | undefined>>(new Map());

export const forgetStandings = (): void => standings.set(new Map());

export function learnStandings(facts: Pick<ShownJudged, 'id' | 'standing'>[]): void {
  standings.set(new Map([...standings.value, ...facts.map(({ id, standing }) => [id, standing] as const)]));
}

export interface FactVerdict {
  saved?: Verdict;
  /** The one that it will have once all is saved. */
  meant?: Verdict;
  /** What to show. A verdict is shown only once it is saved. */
  state?: Verdict | 'saving' | 'failed';
}

export function verdictOf({ id, verdict }: ShownFact): FactVerdict {
  const saved = standings.value.has(id) ? (standings.value.get(id)?.verdict ?? undefined) : verdict;
  const waiting = unsaved.value.findLast((one) => one.id === id);
  if (!waiting) return { saved, meant: saved, state: saved };
  return { saved, meant: waiting.verdict ?? undefined, state: failure.value ? 'failed' : 'saving' };
}

export function useVerdictOf(): typeof verdictOf {
  useStore(standings);
  useStore(unsaved);
  useStore(failure);
  return verdictOf;
}

/** Whose verdict a fact has. It asks the server, since another reviewer may have been there since its list was read. */
export function useStanding(id: string): Standing | undefined {
  useEffect(() => {
    const before = standings.value.get(id);
    const learn = (facts: ApiResponse<'standings'>): void => {
      if (standings.value.get(id) === before) learnStandings(facts);
    };
    ask('standings', { ids: [id] }).then(learn, () => undefined);
  }, [id]);
  return useStore(standings).get(id);
}
