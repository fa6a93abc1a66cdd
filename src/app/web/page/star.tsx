import type { JSX } from 'preact';
import type { ShownFact, ShownValue } from '../../../graph/browse/shown-facts.js';
import { entityLink } from './parts.js';
import type { FactsProps } from './timeline.js';

const [WIDTH, ROW, QUALIFIER_ROW, MOST_DRAWN] = [820, 44, 16, 40];
/** From the centre: where an edge ends, and where its words stand. */
const [REACH, GAP] = [175, 12];

const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

interface Spoke {
  fact: ShownFact;
  /** What lies at its far end. */
  end: ShownValue;
  isInward: boolean;
}

const heightOf = ({ fact }: Spoke): number => ROW + QUALIFIER_ROW * fact.qualifiers.length;

/** An entity amid its neighbours. An edge chooses its fact, and a neighbour leads to its own. */
export function Star({
  facts,
  namedBy,
  label,
  chosen,
  choose,
}: FactsProps & { namedBy: ShownFact[]; label: string }): JSX.Element {
  const all: Spoke[] = [
    ...facts.map((fact) => ({ fact, end: fact.value, isInward: false })),
    ...namedBy.map((fact) => ({
      fact,
      end: { label: fact.subject.label, entity: fact.subject.id },
      isInward: true,
    })),
  ];
  const spokes = all.slice(0, MOST_DRAWN);
  const half = Math.floor(spokes.length / 2);
  const sides = [spokes.slice(0, half), spokes.slice(half)];
  const heights = sides.map((side) => side.reduce((total, spoke) => total + heightOf(spoke), 0));
  const height = Math.max(120, ...heights) + ROW / 2;
  return (
    <div class="scroll">
      <svg
        class="star"
        viewBox={`${-WIDTH / 2} ${-height / 2} ${WIDTH} ${height}`}
        role="group"
        aria-label={`${label} and its neighbours`}
      >
        {sides.flatMap((side, i) => {
          const [sign, anchor] = i ? [1, 'start'] : [-1, 'end'];
          let below = -(heights[i] ?? 0) / 2;
          return side.map((spoke) => {
            const { fact, end, isInward } = spoke;
            const [x, y] = [sign * REACH, (below += heightOf(spoke)) - heightOf(spoke) + ROW / 2 + 6];
            const words = x + sign * GAP;
            const name = (
              <text x={words} y={y + 5} text-anchor={anchor} class="name">
                <title>{end.label}</title>
                {cut(end.label, 30)}
              </text>
            );
            return (
              <g key={`${fact.id} ${isInward}`} class={fact.id === chosen ? 'chosen' : ''}>
                <g
                  class="edge"
                  role="button"
                  tabindex={0}
                  aria-label={`${fact.propertyLabel}: ${end.label}`}
                  onClick={() => choose(fact)}
                  onKeyDown={({ key }) => key === 'Enter' && choose(fact)}
                >
                  <path d={`M0 0C${x / 2} 0 ${x / 2} ${y} ${x} ${y}`} class={isInward ? 'inward' : ''} />
                  <circle cx={x} cy={y} r={5} class={end.entity ? '' : 'literal'} />
                  <text x={words} y={y - 11} text-anchor={anchor}>
                    {isInward && '← '}
                    {cut(fact.propertyLabel, 30)}
                  </text>
                  {fact.qualifiers.map(({ propertyLabel, value }, row) => (
                    <text key={row} x={words} y={y + 5 + QUALIFIER_ROW * (row + 1)} text-anchor={anchor}>
                      {cut(`${propertyLabel}: ${value.label}`, 38)}
                    </text>
                  ))}
                </g>
                {end.entity ? <a href={entityLink(end.entity)}>{name}</a> : name}
              </g>
            );
          });
        })}
        <rect x={-82} y={-17} width={164} height={34} rx={17} />
        <text y={5} text-anchor="middle" class="centre">
          {cut(label, 20)}
        </text>
      </svg>
      {all.length > spokes.length && (
        <p class="quiet">
          The first {MOST_DRAWN} of {all.length} facts. The table lists the rest.
        </p>
      )}
    </div>
  );
}
