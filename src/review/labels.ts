import type { Entity, Statement } from '../../schemas/entity.js';
import type { LabelledPage } from '../../schemas/groups.js';
import type { VerdictMessage } from '../../schemas/verdict.js';
import { digest } from '../facts/identity.js';
import { labelPage } from '../labeling/label-page.js';
import { at } from '../lists.js';
import { hashOfValue } from './verdicts.js';

interface Snak {
  property: string;
  referent: number;
}

/**
 * Adds what reviewers said of the page's subject. An accepted fact labels the page as a statement would. A rejected
 * one's triple is a negative, unless a statement or an accepted fact holds it, since then only a qualifier was wrong.
 */
export function withVerdicts(
  page: LabelledPage,
  verdicts: readonly VerdictMessage[],
  subjectImplied: boolean,
): LabelledPage {
  if (!verdicts.length) return page;
  const referents = new Map(page.referents.map(({ value }, referent) => [hashOfValue(value), referent]));
  const found = ({ property, value }: VerdictMessage['qualifiers'][number]): Snak[] => {
    const referent = referents.get(value);
    return referent === undefined ? [] : [{ property, referent }];
  };
  const stated = ({ property, referent }: Snak): Omit<Statement, 'qualifiers'> => ({
    property,
    value: at(page.referents, referent).value,
  });
  const statements = verdicts
    .filter(({ verdict }) => verdict === 'accepted')
    .flatMap((one) =>
      found(one).map((own) => ({ ...stated(own), qualifiers: one.qualifiers.flatMap(found).map(stated) })),
    );
  const subject: Entity = { id: page.subject, aliases: [], statements };
  const accepted = labelPage(page, subject, subjectImplied)?.labels ?? [];

  const keyOf = ({ candidate, property }: { candidate: number; property: string }): string =>
    `${candidate} ${property}`;
  const replaced = new Set(accepted.map(keyOf));
  const labels = [
    ...page.labels.filter((label) => !replaced.has(keyOf(label))),
    ...accepted.map((label) => ({ ...label, reviewed: true as const })),
  ];
  const held = new Set(
    labels.map(({ candidate, property }) => `${at(page.candidates, candidate).referent} ${property}`),
  );
  // Once the sentence that was read is rewritten, the page may well state the fact.
  const standing = new Set(page.sentences.map(({ text }) => digest(text)));
  const rejected = verdicts
    .filter(({ verdict, sentences }) => verdict === 'rejected' && sentences.some((one) => standing.has(one)))
    .flatMap(found)
    .filter(({ referent, property }) => !held.has(`${referent} ${property}`));
  return { ...page, labels, ...(rejected.length > 0 && { rejected }) };
}
