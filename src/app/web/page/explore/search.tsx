import type { JSX } from 'preact';
import type { Names } from '../../../../graph/browse/names.js';
import { amend, entityLink, go, ordinal, useAddress, useTitle } from '../address.js';
import { useAnswer } from '../ask.js';
import { Pager, useSettled } from '../controls.js';
import { count, Empty, Loaded, Panel } from '../parts.js';
import { Answers } from './answers.js';

export function SearchBox(): JSX.Element {
  const typed = useAddress().params.get('q') ?? '';
  return (
    <input
      type="search"
      aria-label="Search"
      placeholder="Search by name or id, or ask a question about someone"
      maxLength={200}
      value={typed}
      onInput={({ currentTarget }) =>
        (typed ? amend : go)({
          q: currentTarget.value,
          names: undefined,
          answers: undefined,
          fact: undefined,
        })
      }
    />
  );
}

function NameList({ names, paging }: Names): JSX.Element {
  return (
    <>
      <ul class="names">
        {names.map(({ id, label, facts }) => (
          <li key={id}>
            <a href={entityLink(id)}>
              <bdi>{label}</bdi>
            </a>
            <small>
              {count(facts, 'fact')}
              {!id.startsWith('local:') && ` · ${id}`}
            </small>
          </li>
        ))}
      </ul>
      <Pager paging={paging} of="entities" param="names" />
    </>
  );
}

function BestConnected({ page }: { page: number }): JSX.Element {
  return (
    <Loaded asked={useAnswer('names', { text: '', page }, { follows: true })} keep>
      {(found) =>
        found.paging.total === 0 ? (
          <Empty>
            The graph has no fact yet. Give it pages with <code>factstream run --input FILE</code>.
          </Empty>
        ) : (
          <Panel title="The best-connected entities">
            <NameList {...found} />
          </Panel>
        )
      }
    </Loaded>
  );
}

/** What the search finds, or with none the best-connected entities. */
export function Found(): JSX.Element {
  const { params } = useAddress();
  const [text, page] = [useSettled(params.get('q')?.trim() ?? ''), ordinal(params.get('names'))];
  const names = useAnswer('names', text ? { text, page } : undefined, { follows: true });
  useTitle(text ? `${text} · Explore` : 'Explore');
  if (!text) return <BestConnected page={page} />;
  return (
    <>
      <Loaded asked={names} keep>
        {(found) =>
          found.paging.total !== 0 && (
            <Panel title="Entities">
              <NameList {...found} />
            </Panel>
          )
        }
      </Loaded>
      <Answers text={text} hasNames={names.last?.paging.total !== 0} />
    </>
  );
}
