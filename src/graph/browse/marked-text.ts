import type { Kind } from '../../../schemas/encoder.js';
import type { Prose } from '../../../schemas/prose.js';
import type { Value } from '../../../schemas/value.js';
import { TITLE, type Document } from '../../core/document.js';
import { valueKey } from '../../core/identity.js';
import { at } from '../../core/lists.js';
import { traced } from '../../core/marks.js';
import type { Span } from '../../core/span.js';
import type { DecodedPage } from '../../decode/decode-page.js';
import { explain, type Explanation } from '../../decode/explain.js';
import { shownValue } from './shown-facts.js';

export interface ReadText {
  document: Document;
  decoded: DecodedPage;
}

interface Claimed {
  property: string;
  propertyLabel: string;
  value: string;
  confidence: number;
  /** False for a near miss. */
  accepted: boolean;
}

export interface MarkedClaim extends Claimed {
  subject: string;
  qualifiers: Claimed[];
  inferred: boolean;
  /** The constraints that kept a near miss out. */
  barredBy: string[];
  /** Where the text mentions its arguments: `subject`, `value`, or a qualifier's property. */
  spans: (Span & { role: string })[];
}

/** What a model reads in a text. Offsets are those of the text as it was given. */
export interface MarkedText {
  mentions: (Span & { kind: Kind; label: string })[];
  claims: MarkedClaim[];
  unread: Prose['unread'];
}

type Placed = MarkedText['mentions'][number] & { key: string; sentence: string };

function placedMentions({ prose, things }: Document): Placed[] {
  return [...things].flatMap(([{ sentence: number, start, end, kind }, { value }]) => {
    if (number === TITLE) return [];
    const sentence = at(prose.sentences, number);
    const { given } = traced({ sentence: number, start, end, role: '' }, sentence);
    const thing = { kind, label: shownValue(value).label, key: valueKey(value) };
    return given ? [{ ...given, ...thing, sentence: sentence.text }] : [];
  });
}

/** A near miss has no marks, so it gets the mentions of its two things in the sentences that were read for it. */
function spansNear({ subject, value, readings }: Explanation, mentions: Placed[]): MarkedClaim['spans'] {
  const roles = new Map([
    [subject.id, 'subject'],
    [valueKey(value), 'value'],
  ]);
  return mentions.flatMap(({ key, sentence, start, end }) => {
    const role = roles.get(key);
    return role && readings[0]?.sentences.includes(sentence) ? [{ start, end, role }] : [];
  });
}

function claimed(claim: Omit<Claimed, 'value'> & { value: Value }): Claimed {
  const { property, propertyLabel, value, confidence, accepted } = claim;
  return { property, propertyLabel, value: shownValue(value).label, confidence, accepted };
}

export function markText({ document, decoded }: ReadText): MarkedText {
  const mentions = placedMentions(document);
  const claims = explain(decoded, document).map((one): MarkedClaim => {
    const marks = decoded.facts.find(({ id }) => id === one.id)?.evidence.flatMap(({ marks = [] }) => marks);
    return {
      ...claimed(one),
      subject: one.subject.label,
      qualifiers: one.qualifiers.map(claimed),
      inferred: one.premises !== undefined,
      barredBy: one.constraints.filter(({ effect }) => effect === 'excludes').map(({ name }) => name),
      spans:
        marks?.flatMap(({ role, given }) => (given ? [{ ...given, role }] : [])) ?? spansNear(one, mentions),
    };
  });
  return {
    mentions: mentions.map(({ start, end, kind, label }) => ({ start, end, kind, label })),
    claims,
    unread: document.prose.unread,
  };
}
