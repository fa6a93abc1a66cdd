import type { PageFact } from '../../schemas/fact.js';
import { TITLE, type Document, type Mention } from '../core/document.js';
import { rounded } from '../facts/name-facts.js';
import { at } from '../lists.js';
import { sigmoid } from '../model/estimator/logistic.js';
import type { Claim, QualifierClaim } from './claims.js';

/** A reference is no evidence without the name that it stands for, unless that is the page's title. */
function namesBehind(mention: Mention, { things }: Document): Mention[] {
  const isOfSubject = things.get(mention)?.mentions[0]?.sentence === TITLE;
  let name: Mention | undefined = mention;
  while (name?.kind === 'reference') name = name.antecedent;
  return name && name !== mention && !isOfSubject ? [name] : [];
}

/** The sentence that says it comes first: the later of its two mentions'. The others follow in their order. */
export function evidenceOf(
  claim: Claim,
  qualifiers: readonly QualifierClaim[],
  document: Document,
): PageFact['evidence'][number] {
  const ends = (claim.premises ?? [claim]).flatMap(({ candidate }) => [candidate.subject, candidate.value]);
  const cited = [
    ...ends,
    ...ends.flatMap((end) => namesBehind(end, document)),
    ...qualifiers.map(({ mention }) => mention),
  ];
  const mentions = [...new Set(cited)].filter(({ sentence }) => sentence !== TITLE);
  const main = Math.max(at(ends, 0).sentence, at(ends, 1).sentence);
  const numbers = [...new Set([main, ...mentions.map(({ sentence }) => sentence).sort((a, b) => a - b)])];

  const roles = [
    { property: 'subject', thing: claim.subject },
    { property: 'value', thing: claim.value },
    ...qualifiers,
  ];
  const marks = mentions.flatMap((mention) => {
    const role = roles.find(({ thing }) => thing === document.things.get(mention))?.property;
    return role
      ? [{ sentence: numbers.indexOf(mention.sentence), start: mention.start, end: mention.end, role }]
      : [];
  });
  return {
    sentences: numbers.map((number) => at(document.prose.sentences, number).text),
    confidence: rounded(sigmoid(claim.logit)),
    marks: marks.sort((a, b) => a.sentence - b.sentence || a.start - b.start),
  };
}
