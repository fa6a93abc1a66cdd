import type { JSX } from 'preact';
import type { MarkedClaim, MarkedText } from '../../../../graph/browse/marked-text.js';
import { amend, useAddress } from '../address.js';
import { argument, Marked } from '../marked.js';
import { count, Panel } from '../parts.js';

function Claim({
  subject,
  propertyLabel,
  value,
  confidence,
  qualifiers,
  inferred,
  barredBy,
}: MarkedClaim): JSX.Element {
  return (
    <>
      <span>
        <bdi>{subject}</bdi> <span class="quiet">{propertyLabel}</span> <bdi>{value}</bdi>{' '}
        {inferred && <span class="badge">Inferred</span>}
        {qualifiers.map(({ propertyLabel, value, accepted }, i) => (
          <small key={i} class="line">
            {propertyLabel}: {value} {!accepted && <span class="badge">Near miss</span>}
          </small>
        ))}
        {barredBy.length > 0 && <small class="line">kept out by {barredBy.join(', ')}</small>}
      </span>
      <small>{confidence.toFixed(2)}</small>
    </>
  );
}

/** A text with its entities marked, beside what it states. Choosing a claim marks its arguments. */
export function Reading({ text, mentions, claims, unread }: MarkedText & { text: string }): JSX.Element {
  const place = Number(useAddress().params.get('claim'));
  const chosen = claims[place - 1];
  const marks = [
    ...(chosen?.spans.map((span) => argument(span, chosen.qualifiers)) ?? []),
    ...mentions.map(({ kind, label, ...span }) => ({
      ...span,
      kind: chosen ? 'mention' : `mention ${kind}`,
      name: `${label} (${kind})`,
    })),
  ];
  const kinds = chosen ? ['subject', 'value', 'qualifier'] : [...new Set(mentions.map(({ kind }) => kind))];
  const list = (title: string, accepted: boolean, none: string): JSX.Element => (
    <Panel title={title}>
      <div class="list">
        {claims.flatMap((claim, i) =>
          claim.accepted === accepted ? (
            <button
              key={i}
              aria-pressed={claim === chosen}
              onClick={() => amend({ claim: claim === chosen ? '' : i + 1 })}
            >
              <Claim {...claim} />
            </button>
          ) : (
            []
          ),
        )}
      </div>
      {!claims.some((claim) => claim.accepted === accepted) && <p class="quiet">{none}</p>}
    </Panel>
  );
  return (
    <div class="beside">
      <section class="panel aside" aria-label="Marked text">
        <p class="marked">
          <Marked text={text} marks={marks} />
        </p>
        <p class="legend">
          {kinds.map((kind) => (
            <span key={kind} class={kind}>
              {kind}
            </span>
          ))}
        </p>
        {unread && <p class="quiet">Left out, as not English: {count(unread.paragraphs, 'paragraph')}.</p>}
      </section>
      <div class="stack">
        {list('Facts', true, 'The model finds none in this text.')}
        {list('Near misses', false, 'Nothing else came close.')}
      </div>
    </div>
  );
}
