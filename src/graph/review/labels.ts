import type { LabelledPage, Triple } from '../../../schemas/groups.js';
import type { Qualifier } from '../../../schemas/value.js';
import type { VerdictMessage } from '../../../schemas/verdict.js';
import { digest } from '../../core/identity.js';
import { storableText } from '../storable.js';
import { labeller, withLabels } from '../../label/label-page.js';
import { at, groupBy } from '../../core/lists.js';
import { hashOfValue, type Verdicts } from './verdicts.js';

const keyOf = ({ subject, property, value }: Triple): string => `${subject} ${property} ${value}`;

/**
 * Adds what reviewers said of the page's things. An accepted fact labels the page as a statement would. A rejected
 * one's triple is a negative, unless a statement or an accepted fact holds it, since then only a qualifier was wrong.
 */
export function withVerdicts(page: LabelledPage, verdicts: Pick<Verdicts, 'about'>): LabelledPage {
  const given = page.things.flatMap(({ value }, subject) =>
    value.type === 'entity' ? verdicts.about(value.id).map((one) => ({ ...one, subject })) : [],
  );
  if (!given.length) return page;
  const things = new Map(page.things.map(({ value }, thing) => [hashOfValue(value), thing]));
  const stated = ({ property, value }: VerdictMessage['qualifiers'][number]): Qualifier[] =>
    things.has(value) ? [{ property, value: at(page.things, things.get(value)!).value }] : [];

  const label = labeller(page);
  const accepted = [
    ...groupBy(
      given.filter(({ verdict }) => verdict === 'accepted'),
      ({ subject }) => subject,
    ),
  ].flatMap(([subject, own]) =>
    label(
      subject,
      own.flatMap((one) =>
        stated(one).map((head) => ({ ...head, qualifiers: one.qualifiers.flatMap(stated) })),
      ),
    ),
  );
  const replaced = new Set(accepted.map(keyOf));
  const labelled = withLabels(
    { ...page, labels: page.labels.filter((one) => !replaced.has(keyOf(one))) },
    accepted.map((one) => ({ ...one, reviewed: true })),
  );

  const held = new Set([...labelled.labels, ...(labelled.unstated ?? [])].map(keyOf));
  // Once the sentence that was read is rewritten, the page may well state the fact.
  const standing = new Set(page.sentences.map(({ text }) => digest(storableText(text))));
  const rejected = given
    .filter(({ verdict, sentences }) => verdict === 'rejected' && sentences.some((one) => standing.has(one)))
    .flatMap(({ subject, property, value }) =>
      things.has(value) ? [{ subject, property, value: things.get(value)! }] : [],
    )
    .filter((triple) => !held.has(keyOf(triple)));
  return { ...labelled, ...(rejected.length > 0 && { rejected }) };
}
