import type { JSX } from 'preact';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import { ask } from '../ask.js';
import { nameOf } from '../review/saving.js';
import { learnStandings, verdictOf } from '../review/verdicts.js';
import { MendDialog } from './dialog.js';
import { Field, QualifierFields, qualifiersOf, textOf } from './fields.js';

/** What was left as it stood is not sent, since a label need not be the page's own words. */
async function correct(fact: ShownFact, fields: FormData, reviewer: string): Promise<string> {
  const [value, typed] = [textOf(fields, 'value'), qualifiersOf(fields)];
  const changed = typed.filter(({ value }, i) => value !== fact.qualifiers[i]?.value.label);
  const { facts } = await ask('correct', {
    id: fact.id,
    ...(value !== fact.value.label && { value }),
    qualifiers: typed.filter(({ property }) => changed.some((one) => one.property === property)),
    seen: verdictOf(fact).saved ?? null,
    reviewer,
  });
  learnStandings(facts);
  const right = facts.find(({ verdict }) => verdict === 'accepted');
  return right ? `Corrected to “${nameOf(right)}”.` : 'Corrected.';
}

export function Correct({ fact, sentences = [] }: { fact: ShownFact; sentences?: string[] }): JSX.Element {
  return (
    <MendDialog
      name="Correct"
      title={`${fact.subject.label}, ${fact.propertyLabel}`}
      send={(fields, reviewer) => correct(fact, fields, reviewer)}
    >
      <blockquote class="evidence" dir="auto">
        {sentences.join(' ')}
      </blockquote>
      <p class="quiet">
        Use the page's own words. This rejects the old fact, and adds the new one as accepted.
      </p>
      <Field label="Value" value={fact.value.label} />
      <QualifierFields given={fact.qualifiers} />
    </MendDialog>
  );
}
