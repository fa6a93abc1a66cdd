import type { Verdict } from '../../../../../schemas/verdict.js';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import type { Standing } from '../../../../graph/review/standing.js';
import type { ApiResponse } from '../../api.js';
import { ask, isLocked, mendings, Refusal } from '../ask.js';
import { count } from '../parts.js';
import { keptIn, Store, useStore } from '../store.js';
import { failure, learnStandings, unsaved, verdictOf } from './verdicts.js';

/** A verdict may be sent twice, so one that takes longer than this can be tried again. */
const PATIENCE_MS = 30_000;

/** `randomUUID` is missing from a page that comes by plain HTTP from another machine. */
const newTurn = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

const randomName = `Reviewer ${Math.random().toString(36).slice(2, 6).toUpperCase()}`;
export const reviewer = keptIn(localStorage, 'reviewer', randomName);
reviewer.set(reviewer.value);

/** What the last change did beyond the obvious. */
export const notice = new Store<{ text: string; canUndo?: boolean } | undefined>(undefined);

export function nameOf({ subject, propertyLabel, value, qualifiers }: ShownFact): string {
  const details = qualifiers.map(({ value }) => value.label).join(', ');
  return `${subject.label}, ${propertyLabel}: ${value.label}${details && ` (${details})`}`;
}

function tell(name: string, { facts, overturned }: ApiResponse<'verdict'>): void {
  learnStandings(facts);
  const effects = [
    ...(facts.length > 1
      ? [`also changed ${count(facts.length - 1, 'other reading')} of the same triple`]
      : []),
    ...overturned.map(({ by = 'another reviewer' }) => `overturned the verdict of ${by}`),
  ];
  notice.set(
    effects.length
      ? { text: `Your verdict on “${name}” ${effects.join(', and ')}.`, canUndo: true }
      : undefined,
  );
}

async function sendAll(): Promise<void> {
  for (let next; !failure.value && (next = unsaved.value[0]);) {
    const { name, ...verdict } = next;
    try {
      tell(name, await ask('verdict', { ...verdict, reviewer: reviewer.value }, PATIENCE_MS));
      unsaved.set(unsaved.value.slice(1));
    } catch (error) {
      const { standing } = (error instanceof Refusal ? error.body : {}) as { standing?: Standing };
      if (standing) learnStandings([{ id: next.id, standing }]);
      failure.set({ message: (error as Error).message, standing });
    }
  }
}

let last: Promise<unknown> = Promise.resolve();

/** Does `work` after all that was asked for before it, so that the keys need not wait for the server. */
export function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
  const done = last.then(work);
  last = done.catch(() => undefined);
  return done;
}

/** Null clears the fact's verdict. */
export function judge(fact: ShownFact, verdict: Verdict | null): void {
  unsaved.set([
    ...unsaved.value,
    { id: fact.id, name: nameOf(fact), verdict, seen: verdictOf(fact).meant ?? null, turn: newTurn() },
  ]);
  void inTurn(sendAll);
}

/** Goes on after a failure: with that verdict again, over any other reviewer's, or without it. */
export function resume(how: 'insist' | 'discard'): void {
  const [[first, ...rest], standing] = [unsaved.value, failure.value?.standing];
  if (first)
    unsaved.set(
      how === 'discard'
        ? rest
        : [{ ...first, ...(standing && { seen: standing.verdict, turn: newTurn() }) }, ...rest],
    );
  failure.set(undefined);
  void inTurn(sendAll);
}

/** Makes a change other than a verdict, after the verdicts that wait. `change` gives what to tell of it. */
export function mend(change: (reviewer: string) => Promise<string>): Promise<void> {
  return inTurn(async () => {
    if (failure.value) throw new Error('A verdict was not saved: close this, and settle that first');
    notice.set({ text: await change(reviewer.value), canUndo: true });
    mendings.set(mendings.value + 1);
  });
}

/** How many calls of `undo` are under way. A verdict that was given meanwhile could be the one that is taken back. */
const undoing = new Store(0);

export function useCanJudge(): boolean {
  const [failed, undos] = [useStore(failure), useStore(undoing)];
  return !failed && !undos;
}

/** Takes back this reviewer's last change, whenever it was made. Gives the facts that it touched. */
export function undo(): Promise<ShownFact[]> {
  undoing.set(undoing.value + 1);
  return inTurn(async () => {
    try {
      if (failure.value) return [];
      const named = await ask('undoable', { reviewer: reviewer.value });
      const { facts } = await ask('undo', { reviewer: reviewer.value });
      learnStandings(facts);
      mendings.set(mendings.value + 1);
      // A merge has no facts to name.
      const own = facts.length ? named : [];
      notice.set({ text: own[0] ? `Undone: “${nameOf(own[0])}”.` : 'Undone.', canUndo: true });
      return own;
    } catch (error) {
      notice.set({ text: (error as Error).message });
      return [];
    } finally {
      undoing.set(undoing.value - 1);
    }
  });
}

addEventListener('beforeunload', (event) => void (unsaved.value.length && event.preventDefault()));
isLocked.listen((locked) => void (!locked && failure.value && !failure.value.standing && resume('insist')));
void inTurn(sendAll);
