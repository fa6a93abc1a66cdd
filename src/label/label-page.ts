import type { Statement } from '../../schemas/entity.js';
import type { Label, LabelledPage, LabelledThing } from '../../schemas/groups.js';
import type { Document, Thing } from '../core/document.js';
import { scopeOf } from '../core/scope.js';
import { typesOf } from '../core/classes.js';
import { valueKey } from '../core/identity.js';
import { kindOf } from '../link/clusters.js';
import { at, groupBy } from '../core/lists.js';
import { matcher } from './matching.js';
import type { Namesakes } from './namesakes.js';
import { mainSentences } from './weak-rule.js';

/** A document's things, in the order of the labelled page's. */
export function thingsOf({ things }: Pick<Document, 'things'>): Thing[] {
  return [...new Set(things.values())];
}

function labelledThing({ value, item, mentions }: Thing): LabelledThing {
  return {
    value,
    kind: value.type === 'time' || value.type === 'quantity' ? value.type : kindOf(mentions),
    types: typesOf(item),
    mentions: mentions.map(({ sentence, start, end, kind }) => ({ sentence, start, end, kind })),
  };
}

/** The page with no label yet. `title` is as the encoder read it. */
export function unlabelledPage(document: Document, title: string | undefined): LabelledPage {
  const things = thingsOf(document);
  const subject = things.findIndex(({ mentions }) => scopeOf(document, mentions) === 'subject');
  return {
    title,
    subject: subject < 0 ? undefined : subject,
    sentences: document.prose.sentences.map(({ text, section, paragraph, incomplete }) => ({
      text,
      section,
      paragraph,
      incomplete,
    })),
    things: things.map(labelledThing),
    labels: [],
  };
}

/** Gives the labels that some statements of one of the page's things earn, with or without a main sentence. */
export function labeller(
  page: LabelledPage,
  namesakes: Namesakes = new Map(),
): (subject: number, statements: readonly Statement[]) => Label[] {
  const stating = matcher(page, namesakes);
  return (subject, statements) => {
    const matches = statements.flatMap((statement) =>
      stating(statement).flatMap((value) => (value === subject ? [] : [{ statement, value }])),
    );
    // Two terms in one office are two statements of one pair.
    return [...groupBy(matches, ({ statement, value }) => `${statement.property} ${value}`).values()].map(
      (same): Label => {
        const { statement, value } = at(same, 0);
        const mains = mainSentences(page, subject, value);
        const given = same.flatMap(({ statement }) => statement.qualifiers);
        const qualifiers = given
          .flatMap((qualifier) => stating(qualifier).map((thing) => ({ role: qualifier.property, thing })))
          .filter(({ thing }) => thing !== subject && thing !== value);
        const statedRoles = [...new Set(given.map(({ property }) => property))];
        return { subject, property: statement.property, value, mains, qualifiers, statedRoles };
      },
    );
  };
}

/** Adds labels to a page. Of those with no main sentence it keeps only the triple, which is then no negative. */
export function withLabels(page: LabelledPage, added: readonly Label[]): LabelledPage {
  const unstated = [
    ...(page.unstated ?? []),
    ...added.flatMap(({ subject, property, value, mains }) =>
      mains.length ? [] : [{ subject, property, value }],
    ),
  ];
  const labels = [...page.labels, ...added.filter(({ mains }) => mains.length)];
  return { ...page, labels, ...(unstated.length > 0 && { unstated }) };
}

/** Labels a page with the statements of each of its things, which are given in their order. */
export function labelPage(
  page: LabelledPage,
  statements: readonly (readonly Statement[])[],
  namesakes?: Namesakes,
): LabelledPage {
  const label = labeller(page, namesakes);
  const labels = statements.map((own, subject) => label(subject, own));
  const things = page.things.map((thing, subject): LabelledThing => {
    if (!labels[subject]?.some(({ mains }) => mains.length)) return thing;
    const stated = [...groupBy(at(statements, subject), ({ property }) => property)].map(
      ([property, same]) => [property, new Set(same.map(({ value }) => valueKey(value))).size] as const,
    );
    return { ...thing, stated: Object.fromEntries(stated) };
  });
  return withLabels({ ...page, things }, labels.flat());
}
