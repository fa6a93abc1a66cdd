import type { JSX } from 'preact';
import type { RemovedReason } from '../../../../../schemas/graph.js';
import type { ExplainedFact } from '../../../../graph/browse/shown-facts.js';
import { argument, Marked } from '../marked.js';
import { moment, Outside } from '../parts.js';

const CAUSES: Record<RemovedReason, string> = {
  edit: 'an edit',
  delete: "the page's deletion",
  model: 'a new model',
  suppress: 'a suppression',
};

export function Evidence({
  evidence,
  qualifiers,
}: Pick<ExplainedFact, 'qualifiers'> & { evidence: ExplainedFact['evidence'][number] }): JSX.Element {
  const { sentences, marks, citations, link, title, page, revisionId, live, removedReason } = evidence;
  return (
    <figure class={live ? 'evidence' : 'evidence retired'}>
      <blockquote>
        {sentences.map((text, i) => (
          <p key={i}>
            <Marked
              text={text}
              marks={marks.filter(({ sentence }) => sentence === i).map((mark) => argument(mark, qualifiers))}
            />
          </p>
        ))}
        {!sentences.length && <p class="quiet">Its words were erased.</p>}
      </blockquote>
      <figcaption>
        <Outside url={link}>
          {title ?? page}, revision {revisionId}
        </Outside>
        {removedReason && `, retired by ${CAUSES[removedReason]}`}
        {live && !citations.length && <div>No citation was found here.</div>}
        {citations.map(({ text, url, later }, i) => (
          <div key={i}>
            {later ? 'Cited later in the paragraph: ' : 'Cites: '}
            <Outside url={url}>{text || url}</Outside>
          </div>
        ))}
      </figcaption>
    </figure>
  );
}

export function History({ history }: Pick<ExplainedFact, 'history'>): JSX.Element {
  return (
    <ol class="history" aria-label="History">
      {history.map(({ at, change, reason, edit: { title, revisionId, timestamp, link } }) => (
        <li key={at} class={change}>
          <b>{change === 'added' ? 'Added' : `Retracted by ${CAUSES[reason ?? 'edit']}`}</b>{' '}
          <span class="quiet">{moment(at)}</span>
          <div>
            {reason === 'edit' || reason === 'model' || !reason ? (
              <Outside url={link}>
                {title}, revision {revisionId}
              </Outside>
            ) : (
              title
            )}
            {timestamp && <span class="quiet">, of {moment(timestamp)}</span>}
          </div>
        </li>
      ))}
    </ol>
  );
}
