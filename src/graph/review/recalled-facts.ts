import type { Mark, PageFact } from '../../../schemas/fact.js';
import type { Value } from '../../../schemas/value.js';
import type { VerdictMessage } from '../../../schemas/verdict.js';
import type { Document } from '../../core/document.js';
import { valuesAgree } from '../../core/agreement.js';
import { digest } from '../../core/identity.js';
import { storableText } from '../storable.js';
import { groupBy } from '../../core/lists.js';
import type { Span } from '../../core/span.js';
import { hashOfValue } from './verdicts.js';

export type KeptFact = Omit<PageFact, 'verdict' | 'violations'>;
type Role = { property: string; value: Value };
type HashedEvidence = NonNullable<VerdictMessage['evidence']>[number];

interface LinkedSentence {
  text: string;
  mentions: (Span & { value: Value })[];
}

/** Each sentence, with the values that it mentions. */
export function sentencesOf({ prose, things }: Document): LinkedSentence[] {
  const mentions = groupBy(
    [...things].map(([{ sentence, start, end }, { value }]) => ({ sentence, start, end, value })),
    ({ sentence }) => sentence,
  );
  return prose.sentences.map(({ text }, number) => ({
    text,
    mentions: (mentions.get(number) ?? []).sort((a, b) => a.start - b.start),
  }));
}

function marksOf(sentences: LinkedSentence[], roles: Role[]): Mark[] {
  return sentences.flatMap(({ mentions }, sentence) =>
    mentions.flatMap(({ start, end, value }) => {
      const role = roles.find((one) => valuesAgree(one.value, value))?.property;
      return role ? [{ sentence, start, end, role }] : [];
    }),
  );
}

/** A verdict of format 1 names only main sentences. The nearest that mentions a qualifier then stands for its own. */
function withSupplements(main: LinkedSentence, all: LinkedSentence[], qualifiers: Role[]): LinkedSentence[] {
  const place = all.indexOf(main);
  const nearest = all
    .map((sentence, i) => ({ sentence, distance: Math.abs(i - place - 0.25) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ sentence }) => sentence);
  const mentioning = qualifiers.flatMap(
    (role) => nearest.find((sentence) => marksOf([sentence], [role]).length) ?? [],
  );
  return [...new Set([main, ...mentioning])];
}

/**
 * Makes accepted facts again from their verdicts, for a graph that no longer has them. A verdict holds only hashes,
 * so a fact comes back only if the page still has its things and its sentences.
 */
export function recallFacts(verdicts: VerdictMessage[], page: string, document: Document): KeptFact[] {
  const [all, values] = [sentencesOf(document), [...document.things.values()].map(({ value }) => value)];
  const valueBy = new Map(values.map((value) => [hashOfValue(value), value]));
  const sentenceBy = new Map(all.map((sentence) => [digest(storableText(sentence.text)), sentence]));

  return verdicts.flatMap((verdict): KeptFact[] => {
    const { fact: id, property, propertyNames = {}, conflicts } = verdict;
    const labelOf = (property: string): string => propertyNames[property] ?? property;
    const [subject, value] = [valueBy.get(verdict.subject), valueBy.get(verdict.value)];
    const qualifiers = verdict.qualifiers.flatMap(({ property, value: hash }) => {
      const value = valueBy.get(hash);
      return value ? [{ property, value, propertyLabel: labelOf(property) }] : [];
    });
    if (subject?.type !== 'entity' || !value || qualifiers.length < verdict.qualifiers.length) return [];

    const roles = [{ property: 'subject', value: subject }, { property: 'value', value }, ...qualifiers];
    const hashedEvidence: HashedEvidence[] =
      verdict.evidence ?? verdict.sentences.map((main) => ({ page, sentences: [main], confidence: 1 }));
    const evidence = hashedEvidence.flatMap((stored) => {
      const named = stored.sentences.flatMap((hash) => sentenceBy.get(hash) ?? []);
      if (stored.page !== page || !named[0] || named.length < stored.sentences.length) return [];
      const sentences = verdict.evidence ? named : withSupplements(named[0], all, qualifiers);
      return [
        {
          sentences: sentences.map(({ text }) => storableText(text)),
          confidence: stored.confidence,
          marks: marksOf(sentences, roles),
        },
      ];
    });
    const named = { id: subject.id, label: subject.label ?? subject.id };
    return [
      {
        id,
        subject: named,
        property,
        propertyLabel: labelOf(property),
        value,
        qualifiers,
        wikidata: conflicts ? 'conflicts' : 'unlinked',
        evidence,
      },
    ];
  });
}
