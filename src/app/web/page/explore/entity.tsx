import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { EntityPage } from '../../../../graph/browse/entity-page.js';
import type { Thing } from '../../../../graph/browse/thing.js';
import type { ApiRequest } from '../../api.js';
import { go, oneOf, ordinal, useAddress, useTitle, type Changes } from '../address.js';
import { useAnswer } from '../ask.js';
import { Choice, Pager, PropertySelect } from '../controls.js';
import { FactAside, usePicking } from '../fact/aside.js';
import { JoinButtons } from '../mend/join.js';
import { Empty, Loaded, Panel } from '../parts.js';
import { forgetStandings } from '../review/verdicts.js';
import { FactTables } from './fact-tables.js';
import { Neighbourhood, type Filters } from './neighbourhood.js';
import { Timeline } from './timeline.js';

const FORMS: [string, string][] = [
  ['', 'Table'],
  ['timeline', 'Timeline'],
  ['graph', 'Graph'],
];
const UNCHOSEN = { fact: undefined, evidence: undefined };

const filter = (changes: Changes): void => go({ ...changes, ...UNCHOSEN, page: undefined });

function Identity(thing: Thing): JSX.Element {
  const { id, label, kind, members } = thing;
  const names = new Set(members.flatMap(({ label, aliases }) => [label, ...aliases]));
  names.delete(label);
  const notes = [kind, !id.startsWith('local:') && id, names.size && `also ${[...names].join(', ')}`];
  return (
    <div class="row small identity">
      <span class="quiet">{notes.filter(Boolean).join(' · ')}</span>
      <JoinButtons {...thing} />
    </div>
  );
}

function FilterRow({
  property = '',
  date = '',
  rejected,
  properties,
}: Filters & Pick<EntityPage, 'properties'>): JSX.Element {
  return (
    <div class="row small">
      <PropertySelect counts={properties} chosen={property} choose={(property) => filter({ property })} />
      <input
        key={date}
        aria-label="Date"
        placeholder="In a year, or on a day"
        title="Leaves out what began later or ended earlier"
        size={20}
        defaultValue={date}
        onChange={({ currentTarget }) => filter({ date: currentTarget.value.trim() })}
      />
      <label>
        <input
          type="checkbox"
          checked={rejected}
          onChange={() => filter({ rejected: rejected ? '' : 'yes' })}
        />{' '}
        Show rejected facts
      </label>
    </div>
  );
}

interface FactsProps {
  entity: EntityPage;
  filters: Filters;
  /** Those that gave `entity`, which are others while an answer is awaited or has failed. */
  applied: Filters;
}

function Facts({ entity, filters, applied }: FactsProps): JSX.Element {
  const { label, facts, paging, properties } = entity;
  const [form, picking] = [
    oneOf(useAddress().params.get('form'), ['', 'timeline', 'graph']),
    usePicking(facts),
  ];
  const forms = <Choice label="Form" options={FORMS} chosen={form} choose={(form) => go({ form })} />;
  return (
    <div class={form === 'graph' ? 'beside wide' : 'beside'}>
      <Panel title={label} tools={forms}>
        <Identity {...entity} />
        <FilterRow {...filters} properties={properties} />
        {!facts.length ? (
          <Empty>No fact of {label} passes these filters.</Empty>
        ) : form === 'graph' ? (
          <Neighbourhood entity={entity} filters={applied} {...picking} />
        ) : form === 'timeline' ? (
          <Timeline facts={facts} {...picking} />
        ) : (
          <FactTables facts={facts} {...picking} />
        )}
        <Pager paging={paging} of="facts" changes={UNCHOSEN} />
      </Panel>
      <FactAside facts={facts} />
    </div>
  );
}

export function Entity({ id }: { id: string }): JSX.Element {
  const { params } = useAddress();
  const filters: Filters = {
    rejected: params.has('rejected'),
    property: params.get('property') ?? undefined,
    date: params.get('date') ?? undefined,
  };
  const request: ApiRequest<'entity'> = { id, ...filters, page: ordinal(params.get('page')) };
  const asked = useAnswer('entity', request, { follows: true });
  const applied = useRef(filters);
  if (asked.answer) applied.current = filters;
  useEffect(forgetStandings, [JSON.stringify(request)]);
  useTitle(asked.last?.label ?? 'Explore');
  return (
    <Loaded asked={asked} keep>
      {(entity) => <Facts entity={entity} filters={filters} applied={applied.current} />}
    </Loaded>
  );
}
