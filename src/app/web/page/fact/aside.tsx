import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import { useAddress } from '../address.js';
import { VerdictButtons } from '../review/verdict-buttons.js';
import { chooseFact, FactCard } from './card.js';
import type { Picking } from './claim.js';

/** The fact that the address names, or else the first of these. */
export function usePicking(facts: readonly ShownFact[]): Picking {
  return { chosen: useAddress().params.get('fact') ?? facts[0]?.id, choose: ({ id }) => chooseFact(id) };
}

/** The chosen fact, beside its list. */
export function FactAside({ facts }: { facts: readonly ShownFact[] }): JSX.Element | null {
  const [{ chosen }, panel] = [usePicking(facts), useRef<HTMLDivElement>(null)];
  const [picked, shown] = [useAddress().params.get('fact'), useRef(chosen)];
  useEffect(() => {
    // On a narrow screen it lies below the list.
    if (picked && picked !== shown.current) panel.current?.scrollIntoView({ block: 'nearest' });
    shown.current = chosen;
  }, [chosen]);
  if (!chosen) return null;
  return (
    <div class="panel aside" ref={panel}>
      <FactCard
        id={chosen}
        listed={facts.find(({ id }) => id === chosen)}
        tools={(fact) => <VerdictButtons fact={fact} />}
      />
    </div>
  );
}
