import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Recipe } from '../../../../graph/browse/cookbook.js';
import { parametersIn } from '../../../../graph/read-only.js';
import { amend, ordinal, useAddress, type Changes } from '../address.js';
import { useAnswer } from '../ask.js';
import { submitOnCtrlEnter } from '../controls.js';
import { Failure } from '../parts.js';
import { isOwn, keepQuery, type Draft } from './own-queries.js';
import { parameterOf, parameterText, textChanges, textsIn } from './parameters.js';
import { Rows } from './rows.js';

/** Fills a recipe's parameters from the graph, where the address lacks them. Gives whether the graph had none. */
function useExamples(recipe: Recipe | undefined, texts: Draft['texts']): boolean {
  const lacking = Object.keys(recipe?.parameters ?? {}).filter((name) => !(name in texts));
  const { answer } = useAnswer('examples', recipe && lacking.length ? { recipe: recipe.name } : undefined);
  const found = lacking.length ? answer?.parameters : undefined;
  useEffect(() => {
    const examples = Object.entries(found ?? {}).filter(([name]) => lacking.includes(name));
    if (found)
      amend(textChanges(Object.fromEntries(examples.map(([name, one]) => [name, parameterText(one)]))));
  }, [found]);
  return answer !== undefined && !answer.parameters;
}

/** The query that the address holds, and its rows once it is run. */
export function Console({ recipe }: { recipe?: Recipe }): JSX.Element {
  const { params, visit } = useAddress();
  const draft: Draft = { cypher: recipe?.cypher ?? params.get('cypher') ?? '', texts: textsIn(params) };
  const { cypher, texts } = draft;
  const hasNoExample = useExamples(recipe, texts);

  // Another's link may not run its Cypher unasked. While the user edits, the rows of the last run stay.
  const isRun = params.has('run') && (recipe !== undefined || isOwn(cypher));
  const [edited, setEdited] = useState<Draft & { visit: number }>();
  const run = isRun ? draft : edited?.visit === visit ? edited : undefined;
  const parameters = parametersIn(run?.cypher ?? '').map(
    (name) => [name, parameterOf(run?.texts[name] ?? '')] as const,
  );
  const page = ordinal(params.get('page'));
  const { answer, error, again } = useAnswer(
    'query',
    run && { cypher: run.cypher, parameters: Object.fromEntries(parameters), page },
  );
  const isRunning = run !== undefined && !answer && !error;

  const edit = (changes: Changes): void => {
    if (isRun) setEdited({ ...draft, visit });
    amend({ ...changes, run: undefined });
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    if (!cypher.trim() || (isRun && isRunning)) return;
    if (!recipe) keepQuery(draft);
    amend({ run: 'yes', page: undefined, fact: undefined, evidence: undefined });
    again();
  };
  return (
    <div class="stack">
      <form class="panel console" onSubmit={submit} onKeyDown={submitOnCtrlEnter}>
        <textarea
          aria-label="Cypher"
          rows={Math.min(10, Math.max(6, cypher.split('\n').length + 1))}
          spellcheck={false}
          wrap="off"
          placeholder="Choose a question from the cookbook, or write read-only Cypher. Paths are drawn."
          value={cypher}
          onInput={({ currentTarget }) => edit({ cypher: currentTarget.value, recipe: undefined })}
        />
        {hasNoExample && (
          <p class="quiet">This graph has no fact of the kind that this question looks for.</p>
        )}
        <div class="row">
          {parametersIn(cypher).map((name) => (
            <label key={name}>
              ${name}{' '}
              <input
                value={texts[name] ?? ''}
                onInput={({ currentTarget }) => edit(textChanges({ [name]: currentTarget.value }))}
              />
            </label>
          ))}
          <button class="primary" disabled={!cypher.trim() || (isRun && isRunning)}>
            {isRun && isRunning ? 'Running…' : 'Run'} <kbd>Ctrl ↵</kbd>
          </button>
        </div>
      </form>
      {error && <Failure message={error} />}
      {answer && !error && !isRun && (
        <p class="quiet">These are from before your changes. Run the query again.</p>
      )}
      {answer && !error && (
        <div class="loaded" aria-busy={!isRun}>
          <Rows {...answer} />
        </div>
      )}
    </div>
  );
}
