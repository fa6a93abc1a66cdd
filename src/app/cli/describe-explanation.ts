import type { Value } from '../../../schemas/value.js';
import type { ConstraintAction, ExplainedClaim, Explanation } from '../../decode/explain.js';
import { termOf } from '../../graph/terms.js';
import { printable } from '../format.js';

const EFFECTS: Record<ConstraintAction['effect'], [alone: string, withRival: string]> = {
  excludes: ['keeps this out', 'keeps this out, for'],
  'excludes-rival': ['', 'keeps out'],
  outweighed: ['is broken', 'is broken, together with'],
};

const shown = (value: Value): string => termOf(value).node.label ?? termOf(value).node.id;

function describeAction({ name, source, strength, effect, rival }: ConstraintAction): string {
  const [alone, withRival] = EFFECTS[effect];
  const what = rival ? `${withRival} ${rival.propertyLabel}: ${shown(rival.value)}` : alone;
  return `${name} (${source}, strength ${strength}) ${what}`;
}

function describeClaim(claim: ExplainedClaim, indent: string, lead = ''): string[] {
  const { accepted, propertyLabel, value, score, confidence, constraints } = claim;
  const scores = `extractor ${score.toFixed(2)}, decoder ${confidence.toFixed(2)}`;
  return [
    `${indent}${accepted ? '+' : '-'} ${lead}${propertyLabel}: ${shown(value)}  (${accepted ? '' : 'near miss; '}${scores})`,
    ...constraints.map((action) => `${indent}    ! ${describeAction(action)}`),
  ];
}

export function describeExplanation(explanation: Explanation): string {
  const { subject, qualifiers, readings, premises = [] } = explanation;
  return [
    ...describeClaim(explanation, '', `${subject.label} — `),
    ...qualifiers.flatMap((qualifier) => describeClaim(qualifier, '    ')),
    ...readings.flatMap(({ score, sentences }) =>
      sentences.map((sentence, i) => `    ${i ? '    ' : score.toFixed(2)} “${sentence}”`),
    ),
    ...premises.flatMap(({ subject, propertyLabel, value, confidence, sentences }) => [
      `    follows from ${subject.label} — ${propertyLabel}: ${shown(value)}  (${confidence.toFixed(2)})`,
      ...sentences.map((sentence) => `         “${sentence}”`),
    ]),
    '',
  ]
    .map(printable)
    .join('\n');
}
