import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ApiRequest } from '../../api.js';
import { useAnswer } from '../ask.js';
import { Marked } from '../marked.js';
import { Loaded } from '../parts.js';

/** Some of the sentences behind one of the noise filter's rates. */
export function Samples({ picked, name }: { picked: ApiRequest<'samples'>; name: string }): JSX.Element {
  const [asked, top] = [useAnswer('samples', picked), useRef<HTMLDivElement>(null)];
  useEffect(() => top.current?.scrollIntoView({ block: 'nearest' }), [asked.answer]);
  return (
    <div class="samples" ref={top}>
      <h3>
        {name}, round {picked.round}
      </h3>
      <Loaded asked={asked}>
        {({ sentences, gone }) => (
          <>
            <div class="halves">
              {['Dropped', 'Kept'].map((side) => {
                const own = sentences.filter(({ dropped }) => dropped === (side === 'Dropped'));
                return (
                  <section key={side} aria-label={side}>
                    <h4>{side}</h4>
                    {!own.length && <p class="quiet">None to show.</p>}
                    {own.map(({ score, text, value, title, page }, i) => (
                      <p key={i} class="sample">
                        <b>{score.toFixed(2)}</b>
                        <span>
                          <Marked text={text} marks={value ? [{ ...value, kind: 'value', name }] : []} />{' '}
                          <cite>{title ?? page}</cite>
                        </span>
                      </p>
                    ))}
                  </section>
                );
              })}
            </div>
            <p class="quiet">
              A sample across the scores, which are the agent's probability of keeping.
              {gone > 0 && ` Left out: ${gone} that their pages no longer have.`}
            </p>
          </>
        )}
      </Loaded>
    </div>
  );
}
