import { Kind } from '../../../schemas/encoder.js';
import type { Value } from '../../../schemas/value.js';
import type { Addition, Anchor, VerdictMessage } from '../../../schemas/verdict.js';
import { TITLE, type Document } from '../../core/document.js';
import { at } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import { END_TIME } from '../../core/time.js';
import { HEDGES } from '../../decode/decode-page.js';
import { isLiteral } from '../../link/clusters.js';
import { shownValue } from '../browse/shown-facts.js';
import { pageNodeId } from '../page-nodes.js';
import { storableText } from '../storable.js';
import { addedFact } from './added-facts.js';
import { hashOfSentence, mentionAt, withMentions } from './anchors.js';
import { additionsOf } from './judge.js';
import { locate, quoted } from './locate.js';
import { verdictOn, type ReviewPorts, type Stated } from './review.js';
import { hashOfValue } from './verdicts.js';
import type { Term } from './vocabulary.js';

const NAMES = Kind.options.filter((kind) => !isLiteral({ kind }));

export interface Wanted {
  subject: string | Value;
  property: Term;
  value: string | Value;
  qualifiers: { role: Term; value: string | Value }[];
  ended?: true;
}

/** A fact, and the message that adds it. */
export interface Drafted {
  fact: Stated;
  message: VerdictMessage;
}

function notFound(what: string | Value, term: Pick<Term, 'label' | 'value'>): UsageError {
  const sorts = new Set(
    term.value.map((kind) => ({ time: 'date', quantity: 'number' })[kind as string] ?? 'name'),
  );
  return new UsageError(
    `The page has no ${[...sorts].join(' or ')} ${quoted(typeof what === 'string' ? what : shownValue(what).label)} for the ${term.label}: give it in the page's words`,
  );
}

/** Finds a fact's arguments about a page's `main` sentence. It throws `UsageError` if one is not there. */
export async function draft(
  ports: ReviewPorts & { kb: KnowledgeBase },
  read: Document,
  main: number,
  wanted: Wanted,
): Promise<Drafted> {
  const { subject, property, value, qualifiers, ended } = wanted;
  const kinds = property.subject?.filter((kind) => NAMES.includes(kind)) ?? [];
  const located = [
    {
      role: { id: 'subject', label: 'subject', value: kinds.length ? kinds : NAMES } as Term,
      value: subject,
    },
    { role: { id: 'value', label: 'value', value: property.value }, value },
    ...qualifiers,
  ].map(({ role, value }) => {
    const place = locate(read, value, role.value, main);
    if (!place) throw notFound(value, role);
    return { role, place };
  });
  const missed = located.map(({ place }) => place).filter((place) => !mentionAt(read, place));
  const document = await withMentions(read, missed, ports.kb);
  const things = located.map(({ place }) => document.things.get(mentionAt(document, place)!)!);
  if (things[0] === things[1]) throw new UsageError('The subject and the value are one thing');
  if (!things.slice(0, 2).some(({ mentions }) => mentions.some(({ sentence }) => sentence === main)))
    throw new UsageError(
      'That sentence mentions neither the subject nor the value: give the one that states the fact',
    );

  const anchors = located.map(({ role, place: { sentence, start, end, kind } }, i): Anchor => ({
    role: role.id,
    ...(sentence !== TITLE && { sentence: hashOfSentence(document, sentence) }),
    ...{ start, end, kind, thing: hashOfValue(at(things, i).value) },
    ...(role.isString && { isString: true }),
  }));
  const page = pageNodeId(document.page);
  const addition: Addition = {
    page,
    sentence: hashOfSentence(document, main),
    anchors,
    ...(ended && { ended }),
  };
  const roles = [property, ...qualifiers.map(({ role }) => role)];
  const propertyNames = {
    ...HEDGES,
    [END_TIME]: 'end time',
    ...Object.fromEntries(roles.map(({ id, label }) => [id, label])),
  };
  const about = { property: property.id, propertyNames, conflicts: property.singleValued };
  const found = addedFact(document, addition, about, ports.kb)!;

  const [stored] = await ports.graph.facts([found.id]);
  const own = found.evidence.map(({ sentences, confidence }) => {
    const stored = sentences.map(storableText);
    return { live: true, page, text: at(stored, 0), sentences: stored, confidence };
  });
  const fact = { ...found, evidence: [...(stored?.evidence ?? []), ...own] };
  const earlier = (additionsOf(ports, fact) ?? []).filter(
    (other) => other.page !== page || other.sentence !== addition.sentence,
  );
  return { fact, message: verdictOn(fact, 'accepted', [...earlier, addition]) };
}
