import { Fragment, type JSX } from 'preact';
import { groupBy } from '../../../../core/lists.js';
import type { EntityPage, Role } from '../../../../graph/browse/entity-page.js';
import { Badges, Qualifiers, subjectOf, Value, type Picking } from '../fact/claim.js';
import { Table } from '../parts.js';
import { useVerdictOf } from '../review/verdicts.js';

const HEADINGS: Record<Role, string> = { subject: '', value: 'As a value', qualifier: 'As a qualifier' };

/** A table for each part that the entity plays. */
export function FactTables({ facts, chosen, choose }: Pick<EntityPage, 'facts'> & Picking): JSX.Element {
  const verdictOf = useVerdictOf();
  return (
    <>
      {[...groupBy(facts, ({ role }) => role)].map(([role, own]) => (
        <Fragment key={role}>
          {HEADINGS[role] && <h3>{HEADINGS[role]}</h3>}
          <Table columns={[...(role === 'subject' ? [] : ['Subject']), 'Property', 'Value', 'Confidence']}>
            {own.map((fact) => (
              <tr
                key={fact.id}
                class={`pickable ${fact.status} ${verdictOf(fact).state ?? ''}`}
                aria-selected={fact.id === chosen}
                onClick={() => choose(fact)}
              >
                {role !== 'subject' && (
                  <td>
                    <Value value={subjectOf(fact)} />
                  </td>
                )}
                <td class="property">
                  <button class="link plain">{fact.propertyLabel}</button>
                </td>
                <td class="value">
                  <Value value={role === 'value' ? { label: fact.value.label } : fact.value} />
                  <Qualifiers {...fact} />
                </td>
                <td>
                  {fact.confidence.toFixed(2)} <Badges fact={fact} />
                </td>
              </tr>
            ))}
          </Table>
        </Fragment>
      ))}
    </>
  );
}
