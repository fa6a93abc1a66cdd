import cytoscape, { type Core, type EventObjectNode } from 'cytoscape';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import type { Picking } from '../fact/claim.js';
import { count } from '../parts.js';
import { useVerdictOf } from '../review/verdicts.js';
import { arrange, fit } from './arrange.js';
import { elementsOf } from './elements.js';
import { lookOf } from './look.js';

export interface NetworkProps extends Picking {
  facts: ShownFact[];
  /** The entities whose facts these are. */
  centres?: string[];
  onEntity: (id: string) => void;
  hint: string;
}

/** Facts as a graph that can be panned, zoomed and dragged. */
export function Canvas(props: NetworkProps): JSX.Element {
  const { facts, centres = [], chosen, hint } = props;
  const [box, view, latest] = [
    useRef<HTMLDivElement>(null),
    useRef<Core | undefined>(undefined),
    useRef(props),
  ];
  latest.current = props;
  useEffect(() => {
    const container = box.current!;
    const made = cytoscape({ container, style: lookOf(container), maxZoom: 2.5, autounselectify: true });
    view.current = made;
    made.on('mouseover mouseout', '*', ({ type }) =>
      container.classList.toggle('pickable', type === 'mouseover'),
    );
    made.on('tap', '*', ({ target }: EventObjectNode) => {
      const { entity, fact } = target.data() as { entity?: string; fact?: string };
      const { facts, choose, onEntity } = latest.current;
      if (entity) onEntity(entity);
      else choose(facts.find(({ id }) => id === fact)!);
    });
    const [scheme, recolour] = [
      matchMedia('(prefers-color-scheme: dark)'),
      () => made.style(lookOf(container)),
    ];
    scheme.addEventListener('change', recolour);
    return () => {
      scheme.removeEventListener('change', recolour);
      made.destroy();
    };
  }, []);

  const verdictOf = useVerdictOf();
  const elements = elementsOf(
    facts.map((fact) => ({ ...fact, verdict: verdictOf(fact).saved })),
    centres,
  );
  useEffect(() => {
    const shown = view.current!;
    arrange(shown, elements);
    shown.edges().forEach((edge) => void edge.toggleClass('chosen', edge.data('fact') === chosen));
  }, [JSON.stringify(elements), chosen]);
  const drawn = count(new Set(facts.map(({ id }) => id)).size, 'fact');
  return (
    <>
      <div class="network" ref={box} role="img" aria-label={`A graph of ${drawn}`} />
      <div class="row small spread">
        <span class="quiet">{hint}</span>
        <button onClick={() => fit(view.current!)}>Fit</button>
      </div>
    </>
  );
}
