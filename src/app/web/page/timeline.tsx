import type { JSX } from 'preact';
import type { ShownFact } from '../../../graph/browse/shown-facts.js';
import { range } from '../../../core/lists.js';
import { Empty } from './parts.js';

const [START_TIME, END_TIME] = ['P580', 'P582'];
const MOST_TICKS = 6;

export interface FactsProps {
  facts: ShownFact[];
  chosen?: string;
  choose: (fact: ShownFact) => void;
}

function spanOf(fact: ShownFact): { fact: ShownFact; from: number; to: number; text: string }[] {
  const timeOf = (role: string): ShownFact['value'] | undefined =>
    fact.qualifiers.find(({ property, value }) => property === role && value.years)?.value;
  const [start, end] = [timeOf(START_TIME), timeOf(END_TIME)];
  const point = [fact.value, ...fact.qualifiers.map(({ value }) => value)].find(({ years }) => years);
  const [first, last] = [start ?? end ?? point, end ?? start ?? point];
  if (!first?.years || !last?.years) return [];
  const text =
    start && end
      ? `${start.label} to ${end.label}`
      : `${start ? 'from ' : end ? 'until ' : ''}${first.label}`;
  return [
    {
      fact,
      from: Math.min(first.years[0], last.years[0]),
      to: Math.max(first.years[1], last.years[1]),
      text,
    },
  ];
}

export function Timeline({ facts, chosen, choose }: FactsProps): JSX.Element {
  const spans = facts.flatMap(spanOf).sort((a, b) => a.from - b.from);
  if (!spans.length) return <Empty>None of these facts has a date. The table lists them all.</Empty>;
  const [least, most] = [Math.min(...spans.map(({ from }) => from)), Math.max(...spans.map(({ to }) => to))];
  const size = 10 ** Math.max(0, Math.floor(Math.log10((most - least) / MOST_TICKS)));
  const step = size * ([1, 2, 5].find((times) => times * size * MOST_TICKS >= most - least) ?? 10);
  const [first, last] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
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
      {spans.map(({ fact, from, to, text }) => (
        <button key={fact.id} aria-pressed={fact.id === chosen} onClick={() => choose(fact)}>
          <span>
            <span class="quiet">{fact.propertyLabel}</span> {!fact.value.years && `${fact.value.label}, `}
            {text}
          </span>
          <i style={{ marginLeft: share(from - first), width: share(to - from) }} />
        </button>
      ))}
    </div>
  );
}
