import type { PageFact } from '../../schemas/fact.js';
import { mainSentence, TITLE, type Candidate, type Document, type Mention } from '../core/document.js';
import type { Claim, QualifierClaim } from './claims.js';
import { at, groupBy } from '../core/lists.js';
import { traced } from '../core/marks.js';
import { byIdentity } from '../core/memo.js';
import { confidenceOf } from './confidence.js';

type Ends = Pick<Candidate, 'subject' | 'value'>;

const mentionsBySentence = byIdentity(({ mentions }: Document) =>
  groupBy(mentions, ({ sentence }) => sentence),
);

/** Two mentions may have been read across sentences, though one of those mentions both things. That one is then enough. */
function inOneSentence({ subject, value }: Ends, document: Document): Ends {
  const { things } = document;
  const within = (sentence: number, end: Mention): Mention | undefined =>
    end.sentence === sentence
      ? end
      : mentionsBySentence(document)
          .get(sentence)
          ?.find((one) => things.get(one) === things.get(end));
  for (const sentence of [subject.sentence, value.sentence].sort((a, b) => b - a)) {
    const [first, second] = [within(sentence, subject), within(sentence, value)];
    if (first && second) return { subject: first, value: second };
  }
  // An article's subject may go unsaid, and only the sentence just before can say more of it.
  const titleOf = (end: Mention, other: Mention): Mention => {
    const first = things.get(end)?.mentions[0];
    return first?.sentence === TITLE && end.sentence !== other.sentence - 1 && other.sentence !== TITLE
      ? first
      : end;
  };
  return { subject: titleOf(subject, value), value: titleOf(value, subject) };
}

/** A reference is no evidence without the name that it stands for, unless that is the page's title. */
function namesBehind(mention: Mention, { things }: Document): Mention[] {
  const isOfSubject = things.get(mention)?.mentions[0]?.sentence === TITLE;
  let name: Mention | undefined = mention;
  while (name?.kind === 'reference') name = name.antecedent;
  return name && name !== mention && !isOfSubject ? [name] : [];
}

/** Where the triple was read, for a statement with these qualifiers. Each term of an office has a sentence of its own. */
function leadOf({ candidate, readings }: Claim, qualifiers: readonly QualifierClaim[]): Candidate {
  const mains = new Set(qualifiers.map(({ candidate }) => mainSentence(candidate)));
  if (!mains.size) return candidate;
  const own = readings.find((one) => one.logit >= 0 && one.isWhole && mains.has(mainSentence(one.candidate)));
  return own?.candidate ?? candidate;
}

/** The sentence that says it comes first: the later of its two mentions'. The others follow in their order. */
export function evidenceOf(
  claim: Claim,
  qualifiers: readonly QualifierClaim[],
  document: Document,
): PageFact['evidence'][number] {
  const read = claim.premises?.map(({ candidate }) => candidate) ?? [leadOf(claim, qualifiers)];
  const pairs = read.map((one) => inOneSentence(one, document));
  const main = mainSentence(at(pairs, 0));
  // A far sentence gives a qualifier only together with the one whose pair it was read with.
  const others = qualifiers
    .filter(({ mention }) => mention.sentence !== main)
    .map(({ candidate }) => inOneSentence(candidate, document))
    .filter((pair) => mainSentence(pair) !== main);
  const cited = [
    ...[...pairs, ...others].flatMap(({ subject, value }) => [subject, value]),
    ...qualifiers.map(({ mention }) => mention),
  ].flatMap((mention) => [mention, ...namesBehind(mention, document)]);
  const mentions = [...new Set(cited)].filter(({ sentence }) => sentence !== TITLE);
  const numbers = [...new Set([main, ...mentions.map(({ sentence }) => sentence).sort((a, b) => a - b)])];

  const roles = [
    { property: 'subject', thing: claim.subject },
    { property: 'value', thing: claim.value },
    ...qualifiers,
  ];
  const marks = mentions.flatMap((mention) => {
    const role = roles.find(({ thing }) => thing === document.things.get(mention))?.property;
    const { sentence, start, end } = mention;
    return role
      ? [
          traced(
            { sentence: numbers.indexOf(sentence), start, end, role },
            document.prose.sentences[sentence],
          ),
        ]
      : [];
  });
  return {
    sentences: numbers.map((number) => at(document.prose.sentences, number).text),
    confidence: confidenceOf(claim.logit),
    marks: marks.sort((a, b) => a.sentence - b.sentence || a.start - b.start),
  };
}
