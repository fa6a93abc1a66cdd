import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ShownFact } from '../../../graph/browse/shown-facts.js';
import type { ApiResponse } from '../api.js';
import { useAnswer } from './ask.js';
import { Badges, FactCard, Qualifiers, Value } from './fact.js';
import { Choice, Empty, entityLink, Loaded, Panel, Table } from './parts.js';
import { Star } from './star.js';
import { Timeline, type FactsProps } from './timeline.js';

const TYPING_MS = 200;

function Search({ isAlone }: { isAlone: boolean }): JSX.Element {
  const [typed, setTyped] = useState('');
  const [text, setText] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setText(typed.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const asked = useAnswer('search', text || isAlone ? { text } : undefined);
  const openFirst = (event: Event): void => {
    event.preventDefault();
    if (asked.answer?.[0] && text === typed.trim()) location.hash = entityLink(asked.answer[0].id);
  };
  return (
    <form role="search" onSubmit={openFirst}>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search by name, or by id such as Q42"
        maxLength={200}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      {(text || isAlone) && (
        <Loaded asked={asked}>
          {(found) =>
            found.length ? (
              <ul class="found">
                {found.map(({ id, label }) => (
                  <li key={id}>
                    <a href={entityLink(id)}>
                      <bdi>{label}</bdi>
                    </a>{' '}
                    <span class="quiet">{id.startsWith('local:') ? 'no item' : id}</span>
                  </li>
                ))}
              </ul>
            ) : text ? (
              <Empty>
                No name in the graph has “{text}”. Try a part of it, or see what became of its page with{' '}
                <code>factstream trace --page TITLE</code>.
              </Empty>
            ) : (
              <Empty>
                The graph has no fact yet. Give it pages with <code>factstream run --input FILE</code>.
              </Empty>
            )
          }
        </Loaded>
      )}
    </form>
  );
}

function FactTable({ facts, chosen, choose, isInward }: FactsProps & { isInward?: boolean }): JSX.Element {
  return (
    <Table columns={['Property', isInward ? 'Of' : 'Value', 'Confidence']}>
      {facts.map((fact) => (
        <tr
          key={fact.id}
          class={`pickable ${fact.status}`}
          aria-selected={fact.id === chosen}
          onClick={() => choose(fact)}
        >
          <td>
            <button class="link">{fact.propertyLabel}</button>
          </td>
          <td>
            <Value value={isInward ? { label: fact.subject.label, entity: fact.subject.id } : fact.value} />
            <Qualifiers {...fact} />
          </td>
          <td>
            {fact.confidence.toFixed(2)} <Badges {...fact} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Entity({ label, facts: all, namedBy, more }: ApiResponse<'entity'>): JSX.Element {
  const facts = all.toSorted(
    (a, b) => a.status.localeCompare(b.status) || a.propertyLabel.localeCompare(b.propertyLabel),
  );
  const active = facts.filter(({ status }) => status === 'active');
  const [form, setForm] = useState<'table' | 'timeline' | 'graph'>('table');
  const [picked, setPicked] = useState<string>();
  const chosen = [...facts, ...namedBy].find(({ id }) => id === picked) ?? facts[0] ?? namedBy[0];
  const card = useRef<HTMLDivElement>(null);
  const choose = (fact: ShownFact): void => {
    setPicked(fact.id);
    card.current?.scrollIntoView({ block: 'nearest' });
  };
  const picking = { chosen: chosen?.id, choose };
  const forms = (
    <Choice
      label="Form"
      options={[
        ['table', 'Table'],
        ['timeline', 'Timeline'],
        ['graph', 'Graph'],
      ]}
      chosen={form}
      choose={setForm}
    />
  );
  if (!chosen)
    return (
      <Empty>
        {label} has only rejected facts, or only qualifies other facts. Query finds the latter by their{' '}
        <code>QUALIFIER</code> edges.
      </Empty>
    );
  return (
    <div class="beside">
      <Panel title={label} tools={forms}>
        {form === 'table' && facts.length > 0 && <FactTable facts={facts} {...picking} />}
        {form === 'table' && namedBy.length > 0 && (
          <>
            <h3>As a value</h3>
            <FactTable facts={namedBy} isInward {...picking} />
          </>
        )}
        {form === 'timeline' && (
          <Timeline
            facts={[...active, ...namedBy.map((fact) => ({ ...fact, value: { label: fact.subject.label } }))]}
            {...picking}
          />
        )}
        {form === 'graph' && <Star facts={active} {...{ namedBy, label }} {...picking} />}
        {more && (
          <p class="quiet">
            These are its surest facts. Use <a href="#/query">Query</a> for all of them.
          </p>
        )}
      </Panel>
      <div class="panel aside" ref={card}>
        <FactCard fact={chosen} />
      </div>
    </div>
  );
}

export function Explore({ id }: { id?: string }): JSX.Element {
  const [rejected, setRejected] = useState(false);
  const asked = useAnswer('entity', id ? { id, rejected } : undefined);
  return (
    <>
      <Search key={id} isAlone={!id} />
      {id && (
        <>
          <Loaded asked={asked}>{(entity) => <Entity key={id} {...entity} />}</Loaded>
          <p>
            <button aria-pressed={rejected} onClick={() => setRejected(!rejected)}>
              Show rejected facts
            </button>
          </p>
        </>
      )}
    </>
  );
}
