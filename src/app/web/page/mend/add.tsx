import type { JSX } from 'preact';
import type { EvidenceRecord } from '../../../../core/ports/graph.js';
import { ask } from '../ask.js';
import { nameOf } from '../review/saving.js';
import { learnStandings } from '../review/verdicts.js';
import { MendDialog } from './dialog.js';
import { Field, QualifierFields, qualifiersOf, textOf } from './fields.js';

async function add(page: string, fields: FormData, reviewer: string): Promise<string> {
  const { facts } = await ask('add', {
    page,
    sentence: textOf(fields, 'sentence'),
    subject: textOf(fields, 'subject'),
    property: textOf(fields, 'property'),
    value: textOf(fields, 'value'),
    qualifiers: qualifiersOf(fields),
    reviewer,
  });
  learnStandings(facts);
  return facts[0] ? `Added “${nameOf(facts[0])}”.` : 'Added.';
}

/** Adds a fact that the model missed on the page of `evidence`, by default in its sentence. */
export function Add({ subject, evidence }: { subject: string; evidence: EvidenceRecord }): JSX.Element {
  return (
    <MendDialog
      name="Add a fact"
      title={`Add a fact from ${evidence.title ?? evidence.page}`}
      send={(fields, reviewer) => add(evidence.page, fields, reviewer)}
    >
      <p class="quiet">
        Use the page's own words. A few that no other sentence has will do for the sentence.
      </p>
      <label class="field">
        Sentence
        <textarea name="sentence" rows={3} defaultValue={evidence.text} required />
      </label>
      <Field label="Subject" value={subject} />
      <Field label="Property" list="properties" />
      <Field label="Value" />
      <QualifierFields />
    </MendDialog>
  );
}
