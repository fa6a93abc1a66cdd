import type { JSX } from 'preact';
import type { Drawing } from '../../../../graph/browse/row-facts.js';
import type { ApiResponse } from '../../api.js';
import { MOST_QUERY_PAGES } from '../../limits.js';
import { amend, entityLink, linkTo, useAddress } from '../address.js';
import { Choice, Pager } from '../controls.js';
import { FactAside, usePicking } from '../fact/aside.js';
import { Network } from '../graph/network.js';
import { count, Empty, number, Panel, Table } from '../parts.js';

const FORMS: [string, string][] = [
  ['', 'Graph'],
  ['table', 'Table'],
];

function cellText(value: unknown): string {
  if (Array.isArray(value)) return value.map(cellText).join(' · ');
  return typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value);
}

function download(csv: string): void {
  const href = URL.createObjectURL(new Blob(['\uFEFF', csv], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: 'factstream.csv' }).click();
  URL.revokeObjectURL(href);
}

function Cells({ rows }: Pick<ApiResponse<'query'>, 'rows'>): JSX.Element {
  const names = Object.keys(rows[0] ?? {});
  return (
    <Table columns={names}>
      {rows.map((row, i) => (
        <tr key={i}>
          {names.map((name) => (
            <td key={name} dir="auto">
              {cellText(row[name])}
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

function Drawn({ facts, total }: Drawing): JSX.Element {
  const part = facts.length < total ? `The first ${facts.length} of ${count(total, 'fact')} are drawn. ` : '';
  return (
    <Network
      facts={facts}
      onEntity={(id) => (location.hash = entityLink(id))}
      hint={`${part}Click an entity to open it, or an edge to see its fact.`}
      {...usePicking([])}
    />
  );
}

export function Rows({ rows, csv, paging, ms, drawing }: ApiResponse<'query'>): JSX.Element {
  const form = useAddress().params.get('form') === 'table' || !drawing.total ? 'table' : '';
  if (paging.total === 0)
    return (
      <Empty>
        No row matched. A name must be spelled as <a href={linkTo('explore')}>Explore</a> has it.
      </Empty>
    );
  const isWhole = paging.total === rows.length;
  const tools = (
    <div class="row">
      {drawing.total > 0 && (
        <Choice label="Form" options={FORMS} chosen={form} choose={(form) => amend({ form })} />
      )}
      <button onClick={() => download(csv)}>{isWhole ? 'Download CSV' : 'Download this page'}</button>
    </div>
  );
  return (
    <>
      <Panel title={`${count(rows.length, 'row')}, in ${number(ms)} ms`} tools={tools}>
        <Pager paging={paging} of="rows" lastPage={MOST_QUERY_PAGES} />
        {!isWhole && (
          <p class="quiet">
            For all of them in one file, use <code>factstream query --format csv</code>.
          </p>
        )}
        {form === 'table' ? <Cells rows={rows} /> : <Drawn {...drawing} />}
      </Panel>
      {form !== 'table' && <FactAside facts={[]} />}
    </>
  );
}
