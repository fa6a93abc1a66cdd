import type { JSX } from 'preact';
import type { Held } from '../../../../graph/browse/held-statements.js';
import { Qualifiers, Value } from './claim.js';

export function HeldStatements({ statements, propertyLabel }: Held & { propertyLabel: string }): JSX.Element {
  if (!statements)
    return (
      <p class="quiet">
        To see what the knowledge base holds, start the server with the <code>--wikidata</code>,{' '}
        <code>--kb</code> or <code>--wiki</code> of its run.
      </p>
    );
  return (
    <section class="held" aria-label="The knowledge base holds">
      <h4>The knowledge base holds</h4>
      {statements.map(({ value, qualifiers }, i) => (
        <div key={i}>
          <span class="quiet">{propertyLabel}</span> <Value value={value} />
          <Qualifiers qualifiers={qualifiers} />
        </div>
      ))}
      {!statements.length && 'No such statement any more.'}
    </section>
  );
}
