import type { JSX } from 'preact';
import type { FoundFact } from '../../search-calls.js';
import { amend, useAddress } from '../address.js';
import { useAnswer } from '../ask.js';
import { FactAside, usePicking } from '../fact/aside.js';
import { PlainClaim, VerdictBadge } from '../fact/claim.js';
import { argument, Marked } from '../marked.js';
import { Empty, Loaded, Panel } from '../parts.js';

const LIMITS = { usual: 10, most: 100 };

function Sentence({ evidence: [surest], qualifiers }: FoundFact): JSX.Element {
  const marks = surest?.marks.filter(({ sentence }) => !sentence).map((mark) => argument(mark, qualifiers));
  return <Marked text={surest?.text ?? ''} marks={marks ?? []} />;
}

function AnswerList({ facts, limit }: { facts: FoundFact[]; limit: number }): JSX.Element {
  const { chosen, choose } = usePicking(facts);
  return (
    <div class="beside">
      <Panel title="The best answers">
        <div class="list answers">
          {facts.map((fact) => (
            <button key={fact.id} aria-pressed={fact.id === chosen} onClick={() => choose(fact)}>
              <span>
                <PlainClaim {...fact} /> <VerdictBadge fact={fact} />
              </span>
              <Sentence {...fact} />
            </button>
          ))}
        </div>
        {facts.length >= limit && (
          <p class="pager">
            {limit < LIMITS.most ? (
              <button onClick={() => amend({ answers: 'more' })}>Show more</button>
            ) : (
              `These are the best ${limit}. An entity's own page has all its facts.`
            )}
          </p>
        )}
      </Panel>
      <FactAside facts={facts} />
    </div>
  );
}

/** The facts that best answer a question, or match a name. */
export function Answers({ text, hasNames }: { text: string; hasNames: boolean }): JSX.Element {
  const limit = useAddress().params.has('answers') ? LIMITS.most : LIMITS.usual;
  return (
    <Loaded asked={useAnswer('ask', { text, limit }, { follows: true })} keep>
      {({ facts }) =>
        facts.length ? (
          <AnswerList facts={facts} limit={limit} />
        ) : (
          !hasNames && (
            <Empty>
              “{text}” names nothing in the graph. Try a part of the name, or see what became of its page with{' '}
              <code>factstream trace --page TITLE</code>.
            </Empty>
          )
        )
      }
    </Loaded>
  );
}
