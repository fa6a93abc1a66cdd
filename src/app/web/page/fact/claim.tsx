import type { JSX } from 'preact';
import type { WikidataStatus } from '../../../../../schemas/fact.js';
import type { Held } from '../../../../graph/browse/held-statements.js';
import type { ShownFact, ShownValue } from '../../../../graph/browse/shown-facts.js';
import { entityLink } from '../address.js';
import { useVerdictOf } from '../review/verdicts.js';

/** A user's own tables have such ids only for what is Wikidata's. */
export const isOnWikidata = ({ subject, property }: ShownFact): boolean =>
  /^Q\d+$/.test(subject.id) && /^P\d+$/.test(property);

export const statusNames = (base = 'the knowledge base'): Record<WikidataStatus, string> => ({
  known: `In ${base}`,
  'adds-qualifiers': 'Adds qualifiers',
  missing: `Not in ${base}`,
  conflicts: `Contradicts ${base}`,
  unlinked: 'No item',
});

/** What a list or a drawing of facts is given. */
export interface Picking {
  chosen?: string;
  choose: (fact: ShownFact) => void;
}

export const subjectOf = ({ subject }: ShownFact): ShownValue => ({
  label: subject.label,
  entity: subject.canonical ?? subject.id,
});

export function Value({ value: { label, entity } }: { value: ShownValue }): JSX.Element {
  return entity ? (
    // In a row that a click chooses, the link must only lead away.
    <a href={entityLink(entity)} onClick={(event) => event.stopPropagation()}>
      <bdi>{label}</bdi>
    </a>
  ) : (
    <bdi>{label}</bdi>
  );
}

export function Qualifiers({
  qualifiers,
  held = [],
}: Pick<ShownFact, 'qualifiers'> & { held?: Held['qualifiers'] }): JSX.Element {
  return (
    <ul class="qualifiers">
      {qualifiers.map(({ propertyLabel, value }, i) => (
        <li key={i}>
          <span class="quiet">{propertyLabel}</span> <Value value={value} />{' '}
          {held[i] === 'new' && <span class="badge missing">New</span>}
          {held[i] === 'differs' && <span class="badge conflicts">Differs</span>}
        </li>
      ))}
    </ul>
  );
}

/** Without links, for use inside a button. */
export function PlainClaim({ subject, propertyLabel, value, qualifiers }: ShownFact): JSX.Element {
  return (
    <span>
      <bdi>{subject.label}</bdi> <span class="quiet">{propertyLabel}</span> <bdi>{value.label}</bdi>{' '}
      {qualifiers.length > 0 && <small>{qualifiers.map(({ value }) => value.label).join(', ')}</small>}
    </span>
  );
}

const VERDICT_NAMES = { accepted: 'Accepted', rejected: 'Rejected', saving: 'Saving…', failed: 'Not saved' };

export function VerdictBadge({ fact }: { fact: ShownFact }): JSX.Element | null {
  const { state } = useVerdictOf()(fact);
  return state ? <span class={`badge ${state}`}>{VERDICT_NAMES[state]}</span> : null;
}

export function Badges({ fact }: { fact: ShownFact }): JSX.Element {
  const { status, wikidata, inferred } = fact;
  const names = statusNames(isOnWikidata(fact) ? 'Wikidata' : undefined);
  return (
    <>
      {status === 'active' ? (
        <span class={`badge ${wikidata}`}>{names[wikidata]}</span>
      ) : (
        <span class="badge">Retracted</span>
      )}{' '}
      {inferred && (
        <span class="badge" title="No sentence states it. It follows from those that are shown.">
          Inferred
        </span>
      )}{' '}
      <VerdictBadge fact={fact} />
    </>
  );
}
