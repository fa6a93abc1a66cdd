import type { Statement } from '../../schemas/entity.js';
import type { LabelledPage } from '../../schemas/groups.js';
import type { Qualifier } from '../../schemas/value.js';
import { valueKey } from '../facts/identity.js';
import { labelPage } from '../labeling/label-page.js';
import { groupBy } from '../lists.js';
import { hashText } from '../random.js';
import { isHeldOut } from '../model/training/held-out.js';
import type { LinkedText } from './linked-text.js';

/** The text's facts in the terms of its views, by subject. What was not found is left out. */
function statementsOf({ text, values }: LinkedText): Map<string, Statement[]> {
  const found = ({ property, value: thing }: { property: string; value: number }): Qualifier[] => {
    const value = values.get(thing);
    return value ? [{ property, value }] : [];
  };
  const facts = text.facts.flatMap((fact) => {
    const subject = values.get(fact.subject);
    return subject
      ? found(fact).map((own) => ({
          ...own,
          subject: valueKey(subject),
          qualifiers: fact.qualifiers.flatMap(found),
        }))
      : [];
  });
  return groupBy(facts, ({ subject }) => subject);
}

interface Annotation {
  /** The properties and roles of which every fact was marked. */
  properties: string[];
  roles?: string[];
  /** The share of the views with no fact to keep. Those of held-out texts all stay, as thresholds are set on them. */
  emptyShare?: number;
}

/** A text's views as pages to train on. They all bear its id, so that it is held out whole or not at all. */
export function lessonsOf(
  linked: LinkedText,
  { properties, roles, emptyShare = 1 }: Annotation,
): LabelledPage[] {
  const [statements, subject] = [statementsOf(linked), linked.text.id];
  return linked.views.flatMap(({ subject: { id }, candidates: page }): LabelledPage[] => {
    const { labels = [], stated = {} } =
      labelPage(page, { id, aliases: [], statements: statements.get(id) ?? [] }) ?? {};
    const isKept = labels.length || isHeldOut({ subject }) || hashText(id) % 100 < 100 * emptyShare;
    if (!isKept || !page.candidates.length) return [];
    const complete = labels.map((label) => ({ ...label, statedRoles: roles ?? label.statedRoles }));
    return [{ ...page, subject, subjectTypes: [], stated, annotated: properties, labels: complete }];
  });
}
