import type { Fact } from '../../../schemas/fact.js';
import { compareText, pageKey } from '../../core/version.js';
import { describeQualifiers, shownValue } from '../../graph/browse/shown-facts.js';
import { table } from '../format.js';

/** Its lines, by subject and property. Where the facts come from several pages, each names its first. */
export function factTable(facts: readonly Fact[]): string[] {
  const hasManyPages = new Set(facts.flatMap(({ evidence }) => evidence.map(pageKey))).size > 1;
  const rows = facts.map(({ subject, propertyLabel, value, qualifiers, confidence, evidence: [first] }) => ({
    subject: subject.label,
    property: propertyLabel,
    value: shownValue(value).label,
    confidence: confidence.toFixed(2),
    ...(hasManyPages && { page: first?.title ?? first?.pageId }),
    qualifiers: describeQualifiers(qualifiers),
  }));
  rows.sort((a, b) => compareText(a.subject, b.subject) || compareText(a.property, b.property));
  return table(rows).split('\n');
}
