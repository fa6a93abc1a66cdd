import type { JSX } from 'preact';
import { range } from '../../../../core/lists.js';
import type { EntityPage } from '../../../../graph/browse/entity-page.js';
import { VerdictBadge, type Picking } from '../fact/claim.js';
import { termOf, type Term } from '../fact/term.js';
import { count, Empty } from '../parts.js';
import { useVerdictOf } from '../review/verdicts.js';

const MOST_TICKS = 6;

/** Round years that hold all the terms, with room for the open ones to run on. */
function axisOf(terms: Term[]): { first: number; last: number; step: number } {
  const [least, most] = [Math.min(...terms.map(({ from }) => from)), Math.max(...terms.map(({ to }) => to))];
  const size = 10 ** Math.max(0, Math.floor(Math.log10((most - least) / MOST_TICKS)));
  const step = size * ([1, 2, 5].find((times) => times * size * MOST_TICKS >= most - least) ?? 10);
  const room = (side: Term['open']): number => Number(terms.some(({ open }) => open === side));
  return {
    first: (Math.floor(least / step) - room('start')) * step,
    last: (Math.ceil(most / step) + room('end')) * step,
    step,
  };
}

export function Timeline({ facts: all, chosen, choose }: Pick<EntityPage, 'facts'> & Picking): JSX.Element {
  const [verdictOf, facts] = [useVerdictOf(), all.filter(({ status }) => status === 'active')];
  const terms = facts
    .flatMap((fact) => {
      const term = termOf(fact);
      return term ? [{ ...term, fact }] : [];
    })
    .sort((a, b) => a.from - b.from);
  if (!terms.length) return <Empty>None of these facts has a date. The table lists them.</Empty>;
  const { first, last, step } = axisOf(terms);
  const share = (years: number): string => `${(100 * years) / (last - first)}%`;
  return (
    <div class="timeline">
      <div class="axis">
        {range((last - first) / step + 1).map((i) => (
          <span key={i} style={{ left: share(i * step) }}>
            {first + i * step}
          </span>
        ))}
      </div>
      {terms.map(({ fact, open, text, ...term }) => {
        const [from, to] = [open === 'start' ? first : term.from, open === 'end' ? last : term.to];
        return (
          <button
            key={`${fact.id} ${fact.role}`}
            class={verdictOf(fact).state}
            aria-pressed={fact.id === chosen}
            onClick={() => choose(fact)}
          >
            {fact.role !== 'subject' && <bdi>{fact.subject.label} </bdi>}
            <span class="quiet">{fact.propertyLabel}</span>{' '}
            {!fact.value.years && <bdi>{fact.value.label}, </bdi>}
            {text} <VerdictBadge fact={fact} />
            <i
              class={open && `open-${open}`}
              style={{ marginLeft: share(from - first), width: share(to - from) }}
            />
          </button>
        );
      })}
      {terms.length < facts.length && (
        <p class="quiet">The table has {count(facts.length - terms.length, 'other fact')} with no date.</p>
      )}
    </div>
  );
}
