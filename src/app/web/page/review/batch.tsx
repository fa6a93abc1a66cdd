import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Verdict } from '../../../../../schemas/verdict.js';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import { useAddress } from '../address.js';
import { useAnswer } from '../ask.js';
import { chooseFact, FactCard } from '../fact/card.js';
import { PlainClaim, VerdictBadge } from '../fact/claim.js';
import { Empty, Panel } from '../parts.js';
import { inTurn, judge, undo, useCanJudge } from './saving.js';
import { useShortcuts, type Shortcut } from './shortcuts.js';
import { failure, useVerdictOf } from './verdicts.js';

/** The place after the last fact. */
const END = 'end';

interface BatchProps {
  title: string;
  facts: ShownFact[];
  /** What stands after the last fact, and how to get the next batch if there is one. */
  ending: JSX.Element;
  next?: () => void;
}

/** One batch of the queue. A fact that gets a verdict stays in its place, so that the verdict can be changed. */
export function Batch({ title, facts: queued, ending, next }: BatchProps): JSX.Element {
  const chosen = useAddress().params.get('fact') ?? queued[0]?.id ?? END;
  // A link, a reload or Undo may lead to a fact that has left the queue.
  const isQueued = chosen === END || queued.some(({ id }) => id === chosen);
  const { last: visitors = [] } = useAnswer('standings', isQueued ? undefined : { ids: [chosen] });
  const facts = [...visitors, ...queued];
  const place = chosen === END ? facts.length : facts.findIndex(({ id }) => id === chosen);
  const [current, verdictOf, canJudge] = [facts[place], useVerdictOf(), useCanJudge()];

  const move = (by: number): void => chooseFact(facts[Math.max(0, place + by)]?.id ?? END);
  const judging = (verdict: Verdict | null): Shortcut['run'] =>
    current && canJudge && (verdict || verdictOf(current).meant)
      ? () => {
          judge(current, verdict);
          if (verdict) move(1);
        }
      : undefined;
  const shortcuts: Record<string, Shortcut> = {
    a: { run: judging('accepted') },
    r: { run: judging('rejected') },
    c: { run: judging(null) },
    j: { run: chosen === END ? undefined : () => move(1), repeats: true },
    k: { run: place > 0 ? () => move(-1) : undefined, repeats: true },
    u: { run: failure.value ? undefined : () => void undo().then(([fact]) => fact && chooseFact(fact.id)) },
    n: { run: next && (() => void inTurn(() => failure.value ?? next())) },
  };
  useShortcuts(shortcuts);

  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const row = list.current?.children[place];
    if (row instanceof HTMLElement)
      list.current?.scrollTo({ top: row.offsetTop - list.current.clientHeight / 2 });
  }, [place]);

  const button = (key: string, name: string, kind = ''): JSX.Element => (
    <button
      class={kind}
      onClick={shortcuts[key]?.run}
      disabled={!shortcuts[key]?.run}
      aria-keyshortcuts={key}
    >
      {name} <kbd aria-hidden="true">{key.toUpperCase()}</kbd>
    </button>
  );
  return (
    <div class="beside list-first review">
      <Panel title={title}>
        <div class="list" ref={list}>
          {facts.map((fact) => (
            <button key={fact.id} aria-pressed={fact === current} onClick={() => chooseFact(fact.id)}>
              <PlainClaim {...fact} />
              <VerdictBadge fact={fact} />
            </button>
          ))}
        </div>
      </Panel>
      <div class="panel">
        <div class="row">
          {button('a', 'Accept', 'accepted')}
          {button('r', 'Reject', 'rejected')}
          {button('c', 'Clear')}
          {button('j', 'Next')}
          {button('k', 'Back')}
          {button('u', 'Undo')}
          <span class="quiet keys-off">Press Esc to use the keys.</span>
        </div>
        {chosen === END ? (
          <Empty>
            {ending} {next && button('n', 'Load more', 'primary')}
          </Empty>
        ) : (
          <FactCard id={chosen} listed={current} />
        )}
      </div>
    </div>
  );
}
