import type { Label, LabelledPage, LabelledThing, Triple } from '../../../schemas/groups.js';
import type { Qualifier } from '../../../schemas/value.js';
import type { VerdictMessage } from '../../../schemas/verdict.js';
import { digest } from '../../core/identity.js';
import { storableText } from '../storable.js';
import { labeller, withLabels } from '../../label/label-page.js';
import { at, groupBy } from '../../core/lists.js';
import { hashOfValue, type Verdicts } from './verdicts.js';

/** A verdict in the terms of one page. */
interface Placed extends Triple, Pick<Label, 'qualifiers'> {
  given: VerdictMessage;
  /** The main sentences that the reviewer read, as far as they stand on this page. */
  read: number[];
}

const keyOf = ({ subject, property, value }: Triple): string => `${subject} ${property} ${value}`;

/** A fact holds an ordinal or a ticker as a string, and a page as a quantity or a name. */
function hashesOf({ value, mentions }: LabelledThing, { sentences }: LabelledPage): string[] {
  const strings =
    value.type === 'quantity'
      ? [value.amount.replace('+', '')]
      : mentions.flatMap(({ sentence, start, end }) => sentences[sentence]?.text.slice(start, end) ?? []);
  return [
    hashOfValue(value),
    ...[...new Set(strings)].map((value) => hashOfValue({ type: 'string', value })),
  ];
}

function placedOn(page: LabelledPage, verdicts: Pick<Verdicts, 'about'>): Placed[] {
  const all = page.things.flatMap(({ value }, subject) =>
    value.type === 'entity' ? verdicts.about(value.id).map((given) => ({ given, subject })) : [],
  );
  if (!all.length) return [];
  const things = groupBy(
    page.things.flatMap((one, thing) => hashesOf(one, page).map((hash) => ({ hash, thing }))),
    ({ hash }) => hash,
  );
  const sentences = groupBy(page.sentences.keys(), (n) => digest(storableText(at(page.sentences, n).text)));

  return all.flatMap(({ given, subject }) => {
    const read = given.sentences.flatMap((hash) => sentences.get(hash) ?? []);
    // "About 1900" and "1900" are two things of one value.
    const thingOf = (hash: string): number | undefined => {
      const same = (things.get(hash) ?? []).map(({ thing }) => thing);
      const isRead = (thing: number): boolean =>
        at(page.things, thing).mentions.some(({ sentence }) => read.includes(sentence));
      return same.find(isRead) ?? same[0];
    };
    const value = thingOf(given.value);
    const qualifiers = given.qualifiers.flatMap(({ property: role, value: hash }) => {
      const thing = thingOf(hash);
      return thing === undefined ? [] : [{ role, thing }];
    });
    return value === undefined ? [] : [{ subject, property: given.property, value, qualifiers, given, read }];
  });
}

function without(page: LabelledPage, triples: readonly Triple[]): LabelledPage {
  const keys = new Set(triples.map(keyOf));
  const stays = (one: Triple): boolean => !keys.has(keyOf(one));
  return {
    ...page,
    labels: page.labels.filter(stays),
    ...(page.unstated && { unstated: page.unstated.filter(stays) }),
  };
}

/** The sentences that were read are certain. Anywhere else, an accepted fact labels the page as a statement would. */
function withAccepted(page: LabelledPage, accepted: readonly Placed[]): LabelledPage {
  const stated = (property: string, thing: number): Qualifier => ({
    property,
    value: at(page.things, thing).value,
  });
  const [label, byTriple] = [labeller(page), groupBy(accepted, keyOf)];
  const labelled = new Set(page.labels.map(keyOf));
  const labels = [...groupBy(accepted, ({ subject }) => subject)]
    .flatMap(([subject, own]) =>
      label(
        subject,
        own.map(({ property, value, qualifiers }) => ({
          ...stated(property, value),
          qualifiers: qualifiers.map(({ role, thing }) => stated(role, thing)),
        })),
      ),
    )
    .flatMap((one): Label[] => {
      const mains = [...new Set(byTriple.get(keyOf(one))?.flatMap(({ read }) => read))];
      if (mains.length) return [{ ...one, mains, reviewed: true }];
      return labelled.has(keyOf(one)) ? [] : [one];
    });
  return withLabels(without(page, labels), labels);
}

/**
 * The blame falls on what nothing else vouches for: where the triple holds, on the fact's other qualifiers. If a
 * statement has all of the fact, the sentence does not say so, and its distant label was wrong.
 */
function withRejected(page: LabelledPage, one: Placed): LabelledPage {
  const { subject, property, value, qualifiers, given, read } = one;
  const label = page.labels.find((other) => keyOf(other) === keyOf(one));
  const isHeld = !!label || !!page.unstated?.some((other) => keyOf(other) === keyOf(one));
  const blamed = qualifiers.filter(
    ({ role, thing }) => !label?.qualifiers.some((held) => held.role === role && held.thing === thing),
  );
  const isVouchedFor = !blamed.length && qualifiers.length === given.qualifiers.length;
  if (!isHeld || (isVouchedFor && !label?.reviewed))
    return { ...without(page, [one]), rejected: [...(page.rejected ?? []), { subject, property, value }] };
  if (!label || !blamed.length) return page;
  const mended: Label = {
    ...label,
    mains: label.mains.toSorted((a, b) => Number(read.includes(b)) - Number(read.includes(a))),
    rejectedQualifiers: [...(label.rejectedQualifiers ?? []), ...blamed],
  };
  return { ...page, labels: page.labels.map((other) => (other === label ? mended : other)) };
}

/** Adds what reviewers said of the page's things. */
export function withVerdicts(page: LabelledPage, verdicts: Pick<Verdicts, 'about'>): LabelledPage {
  const placed = placedOn(page, verdicts);
  if (!placed.length) return page;
  // A sentence that lost words teaches nothing, unless a reviewer could judge it as it is.
  const read = new Set(placed.flatMap(({ read }) => read));
  const sentences = page.sentences.map((one, n) => (read.has(n) ? { ...one, incomplete: undefined } : one));
  const accepted = placed.filter(({ given }) => given.verdict === 'accepted');
  // Once the sentence that was read is rewritten, the page may well state the fact.
  const rejected = placed.filter(({ given, read }) => given.verdict === 'rejected' && read.length);
  return rejected.reduce(withRejected, withAccepted({ ...page, sentences }, accepted));
}
