import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ApiResponse } from '../api.js';
import { ask, useAnswer } from './ask.js';
import { Empty, Failure, Loaded, number, Panel, Table } from './parts.js';

type Outcome = (ApiResponse<'query'> & { ms: number }) | { error: string } | 'running';

const cellText = (value: unknown): string =>
  typeof value === 'string'
    ? value
    : Array.isArray(value)
      ? value.map(cellText).join(' · ')
      : value === null
        ? ''
        : JSON.stringify(value);

/** A parameter's text is JSON where it can be, and else a string. */
function parameterOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const parameterText = (value: string | number): string =>
  parameterOf(String(value)) === value ? String(value) : JSON.stringify(value);

function download(csv: string): void {
  const href = URL.createObjectURL(new Blob(['\uFEFF', csv], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: 'factstream.csv' }).click();
  URL.revokeObjectURL(href);
}

function Rows({ rows, csv, more, ms }: ApiResponse<'query'> & { ms: number }): JSX.Element {
  const names = Object.keys(rows[0] ?? {});
  if (!rows.length)
    return (
      <Empty>
        No row matched. A name must be spelled as <a href="#/explore">Explore</a> has it.
      </Empty>
    );
  const title = `${more ? 'The first ' : ''}${number(rows.length)} row${rows.length === 1 ? '' : 's'}, in ${number(ms)} ms`;
  return (
    <Panel title={title} tools={<button onClick={() => download(csv)}>Download CSV</button>}>
      {more && (
        <p class="quiet">
          For all of them, use <code>factstream query --format csv</code>.
        </p>
      )}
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
    </Panel>
  );
}

/** It outlasts a visit to another view. */
let draft = { cypher: '', texts: {} as Record<string, string> };

export function Query(): JSX.Element {
  const [{ cypher, texts }, setDraft] = useState(draft);
  const [outcome, setOutcome] = useState<Outcome>();
  const change = (changes: Partial<typeof draft>): void => setDraft((draft = { ...draft, ...changes }));
  const names = [
    ...new Set(cypher.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g, '').match(/(?<=\$)[a-z_]\w*/gi)),
  ];
  const run = (event: Event): void => {
    event.preventDefault();
    if (outcome === 'running' || !cypher.trim()) return;
    const [parameters, started] = [
      Object.fromEntries(names.map((name) => [name, parameterOf(texts[name] ?? '')])),
      performance.now(),
    ];
    setOutcome('running');
    ask('query', { cypher, parameters }).then(
      (answer) => setOutcome({ ...answer, ms: Math.round(performance.now() - started) }),
      (error: Error) => setOutcome({ error: error.message }),
    );
  };
  const open = (recipe: ApiResponse<'recipes'>[number]): void => {
    change({
      cypher: recipe.cypher,
      texts: Object.fromEntries(
        Object.entries(recipe.parameters).map(([name, value]) => [name, parameterText(value)]),
      ),
    });
    setOutcome(undefined);
  };
  return (
    <div class="beside list-first">
      <Panel title="Cookbook">
        <Loaded asked={useAnswer('recipes', {})}>
          {(recipes) => (
            <div class="list">
              {recipes.map((recipe) => (
                <button
                  key={recipe.name}
                  aria-pressed={recipe.cypher === cypher}
                  onClick={() => open(recipe)}
                >
                  {recipe.question}
                </button>
              ))}
            </div>
          )}
        </Loaded>
      </Panel>
      <div>
        <form
          class="panel console"
          onSubmit={run}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && run(event)}
        >
          <textarea
            aria-label="Cypher"
            rows={Math.min(18, Math.max(6, cypher.split('\n').length + 1))}
            spellcheck={false}
            wrap="off"
            placeholder="Choose a question from the cookbook, or write read-only Cypher"
            value={cypher}
            onInput={({ currentTarget }) => change({ cypher: currentTarget.value })}
          />
          <div class="row">
            {names.map((name) => (
              <label key={name}>
                ${name}{' '}
                <input
                  value={texts[name] ?? ''}
                  onInput={({ currentTarget }) =>
                    change({ texts: { ...texts, [name]: currentTarget.value } })
                  }
                />
              </label>
            ))}
            <button class="primary" disabled={outcome === 'running' || !cypher.trim()}>
              {outcome === 'running' ? 'Running…' : 'Run'} <kbd>Ctrl ↵</kbd>
            </button>
          </div>
        </form>
        {typeof outcome === 'object' &&
          ('error' in outcome ? <Failure message={outcome.error} /> : <Rows {...outcome} />)}
      </div>
    </div>
  );
}
