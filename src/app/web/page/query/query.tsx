import type { JSX } from 'preact';
import type { Recipe } from '../../../../graph/browse/cookbook.js';
import { amend, go, useAddress, useTitle, type Changes } from '../address.js';
import { useAnswer } from '../ask.js';
import { Loaded, Panel } from '../parts.js';
import { useStore } from '../store.js';
import { Console } from './console.js';
import { dropQuery, isOwn, keepQuery, ownQueries } from './own-queries.js';
import { textChanges, textsIn } from './parameters.js';

function Questions({ recipes }: { recipes: Recipe[] }): JSX.Element {
  const [{ params }, own] = [useAddress(), useStore(ownQueries)];
  const [recipe, cypher] = [
    recipes.find(({ name }) => name === params.get('recipe')),
    params.get('cypher') ?? '',
  ];
  useTitle(recipe?.question ?? 'Query');
  const open = (changes: Changes): void => {
    // Once another's Cypher is kept it counts as one's own, and Back would run it.
    if (!recipe && !isOwn(cypher)) amend({ run: undefined });
    keepQuery({ cypher, texts: textsIn(params) });
    go({ ...Object.fromEntries([...params.keys()].map((name) => [name, undefined])), ...changes });
  };
  return (
    <div class="beside list-first">
      <div class="stack">
        {own.length > 0 && (
          <Panel title="Your queries">
            <div class="list own">
              {own.map((one) => (
                <div key={one.cypher}>
                  <button
                    aria-pressed={one.cypher === cypher}
                    onClick={() => open({ cypher: one.cypher, ...textChanges(one.texts) })}
                  >
                    <code>{one.cypher}</code>
                  </button>
                  <button aria-label="Forget this query" onClick={() => dropQuery(one.cypher)}>
                    ×
                  </button>
                </div>
              ))}
            </div>
          </Panel>
        )}
        <Panel title="Cookbook">
          <div class="list">
            {recipes.map(({ name, question }) => (
              <button key={name} aria-pressed={name === recipe?.name} onClick={() => open({ recipe: name })}>
                {question}
              </button>
            ))}
          </div>
        </Panel>
      </div>
      <Console recipe={recipe} />
    </div>
  );
}

export function Query(): JSX.Element {
  return <Loaded asked={useAnswer('recipes', {})}>{(recipes) => <Questions recipes={recipes} />}</Loaded>;
}
