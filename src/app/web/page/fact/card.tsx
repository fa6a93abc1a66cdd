import type { JSX } from 'preact';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import { amend, ordinal, useAddress } from '../address.js';
import { useAnswer } from '../ask.js';
import { Pager } from '../controls.js';
import { Add } from '../mend/add.js';
import { Correct } from '../mend/correct.js';
import { Loaded, moment, Outside } from '../parts.js';
import { useStanding } from '../review/verdicts.js';
import { Badges, isOnWikidata, Qualifiers, subjectOf, Value } from './claim.js';
import { Evidence, History } from './evidence.js';
import { HeldStatements } from './held.js';

export const chooseFact = (fact: string | undefined): void => amend({ fact, evidence: undefined });

function Heading({ fact }: { fact: ShownFact }): JSX.Element {
  const { id, subject, property, propertyLabel, value, confidence, violations, wikidata } = fact;
  const isDisputed = fact.status === 'active' && (wikidata === 'conflicts' || wikidata === 'adds-qualifiers');
  const [held, standing] = [useAnswer('held', isDisputed ? { id } : undefined), useStanding(id)];
  return (
    <>
      <p class="claim">
        <Value value={subjectOf(fact)} /> <span class="quiet">{propertyLabel}</span> <Value value={value} />
      </p>
      <Qualifiers {...fact} held={held.answer?.qualifiers} />
      <p class="standing">
        <Badges fact={fact} /> Confidence {confidence.toFixed(2)}
        {violations.length > 0 && ` · breaks ${violations.join(', ')}`}
        {isOnWikidata(fact) && (
          <>
            {' · '}
            <Outside url={`https://www.wikidata.org/wiki/${subject.id}#${property}`}>Wikidata</Outside>
          </>
        )}
      </p>
      {standing?.verdict && (
        <p class="standing">
          {standing.by ?? 'A reviewer'} {standing.verdict}{' '}
          {standing.fact === id ? 'it' : 'the same triple with other qualifiers'} on {moment(standing.at)}.
        </p>
      )}
      {isDisputed && (
        <Loaded asked={held}>{(held) => <HeldStatements {...held} propertyLabel={propertyLabel} />}</Loaded>
      )}
    </>
  );
}

interface CardProps {
  id: string;
  /** The fact, if a list has it already. */
  listed?: ShownFact;
  /** What else can be done with it. */
  tools?: (fact: ShownFact) => JSX.Element;
}

function Card({ id, listed, tools }: CardProps): JSX.Element {
  const asked = useAnswer(
    'fact',
    { id, page: ordinal(useAddress().params.get('evidence')) },
    { follows: true },
  );
  const fact = listed ?? asked.last;
  const source = asked.last?.evidence.find(({ live }) => live);
  return (
    <article class="fact" aria-label="Fact">
      {fact && <Heading fact={fact} />}
      {fact?.status === 'active' && (
        <div class="row small">
          {tools?.(fact)}
          <Correct fact={fact} sentences={source?.sentences} />
          {source && <Add subject={fact.subject.label} evidence={source} />}
        </div>
      )}
      <Loaded asked={asked} keep>
        {({ evidence, qualifiers, paging, history }) => (
          <>
            {evidence.map((one, i) => (
              <Evidence key={i} evidence={one} qualifiers={qualifiers} />
            ))}
            <Pager paging={paging} of="passages" param="evidence" />
            <h4>History</h4>
            <History history={history} />
          </>
        )}
      </Loaded>
    </article>
  );
}

/** A fact with its sentences, their citations, and its history. Nothing of one fact lingers under the next. */
export const FactCard = (props: CardProps): JSX.Element => <Card key={props.id} {...props} />;
