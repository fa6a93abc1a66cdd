import type { JSX } from 'preact';
import type { WikidataStatus } from '../../../../schemas/fact.js';
import type { ExplainedFact, ShownFact, ShownValue } from '../../../graph/browse/shown-facts.js';
import { useAnswer } from './ask.js';
import { entityLink, Loaded, Marked, moment, Outside, type Highlight } from './parts.js';

export const STANDINGS: Record<WikidataStatus, string> = {
  known: 'In Wikidata',
  'adds-qualifiers': 'Adds qualifiers',
  missing: 'Not in Wikidata',
  conflicts: 'Contradicts Wikidata',
  unlinked: 'No item',
};

const CAUSES = {
  edit: 'an edit',
  delete: "the page's deletion",
  model: 'a new model',
  suppress: 'a suppression',
};

export function Value({ value: { label, entity } }: { value: ShownValue }): JSX.Element {
  return entity ? (
    <a href={entityLink(entity)}>
      <bdi>{label}</bdi>
    </a>
  ) : (
    <bdi>{label}</bdi>
  );
}

export function Qualifiers({ qualifiers }: ShownFact): JSX.Element {
  return (
    <ul class="qualifiers">
      {qualifiers.map(({ propertyLabel, value }, i) => (
        <li key={i}>
          <span class="quiet">{propertyLabel}</span> <Value value={value} />
        </li>
      ))}
    </ul>
  );
}

export function Badges({ status, wikidata, inferred, verdict }: ShownFact): JSX.Element {
  return (
    <>
      {status === 'active' ? (
        <span class={`badge ${wikidata}`}>{STANDINGS[wikidata]}</span>
      ) : (
        <span class="badge">Retracted</span>
      )}
      {inferred && (
        <span class="badge" title="No sentence states it. It follows from those that are shown.">
          Inferred
        </span>
      )}
      {verdict && <span class={`badge ${verdict}`}>{verdict === 'accepted' ? 'Accepted' : 'Rejected'}</span>}
    </>
  );
}

function Evidence({
  fact,
  evidence,
}: {
  fact: ExplainedFact;
  evidence: ExplainedFact['evidence'][number];
}): JSX.Element {
  const { sentences, marks, citations, link, title, page, revisionId, live, removedReason } = evidence;
  const marksOf = (sentence: number): Highlight[] =>
    marks
      .filter((mark) => mark.sentence === sentence)
      .map(({ start, end, role }) => ({
        start,
        end,
        kind: role === 'subject' || role === 'value' ? role : 'qualifier',
        name: fact.qualifiers.find(({ property }) => property === role)?.propertyLabel ?? role,
      }));
  return (
    <figure class={live ? 'evidence' : 'evidence retired'}>
      <blockquote>
        {sentences.map((text, i) => (
          <p key={i}>
            <Marked text={text} marks={marksOf(i)} />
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

/** A fact with its sentences, their citations, and its history. */
export function FactCard({ fact }: { fact: ShownFact }): JSX.Element {
  const { id, subject, property, propertyLabel, value, confidence, violations } = fact;
  const item =
    /^Q\d+$/.test(subject.id) &&
    /^P\d+$/.test(property) &&
    `https://www.wikidata.org/wiki/${subject.id}#${property}`;
  return (
    <article class="fact" aria-label="Fact">
      <p class="claim">
        <Value value={{ label: subject.label, entity: subject.id }} />{' '}
        <span class="quiet">{propertyLabel}</span> <Value value={value} />
      </p>
      <Qualifiers {...fact} />
      <p class="standing">
        <Badges {...fact} /> Confidence {confidence.toFixed(2)}
        {violations.length > 0 && ` · breaks ${violations.join(', ')}`}
        {item && (
          <>
            {' '}
            · <Outside url={item}>{subject.id} on Wikidata</Outside>
          </>
        )}
      </p>
      <Loaded asked={useAnswer('fact', { id })}>
        {(explained) => (
          <>
            {explained.evidence.map((evidence, i) => (
              <Evidence key={i} fact={explained} evidence={evidence} />
            ))}
            <h4>History</h4>
            <ol class="history">
              {explained.history.map(({ at, change, reason }) => (
                <li key={at}>
                  {moment(at)}: {change}
                  {reason && ` by ${CAUSES[reason]}`}
                </li>
              ))}
            </ol>
          </>
        )}
      </Loaded>
    </article>
  );
}
