import type { Fact } from '../../schemas/fact.js';
import type { Value } from '../../schemas/value.js';
import { isRevisionLink, revisionUrl } from '../browse/revision-url.js';

const [IMPORT_URL, REFERENCE_URL] = ['S4656', 'S854'];
const [ITEM, PROPERTY] = [/^Q[1-9]\d*$/, /^P[1-9]\d*$/];

/** The format has no escapes, so what could end a column, a command or a string, or open a comment, can't be written. */
function quoted(text: string): string | undefined {
  return /["|\p{Cc}\p{Zl}\p{Zp}]|\/\*|^\s*$/u.test(text) ? undefined : `"${text}"`;
}

function valueText(value: Value): string | undefined {
  switch (value.type) {
    case 'entity':
      return ITEM.test(value.id) ? value.id : undefined;
    case 'time':
      return `${value.time}/${value.precision}${value.calendarmodel ? '/J' : ''}`;
    case 'quantity': {
      const unit = value.unit === '1' ? '' : ITEM.test(value.unit) ? `U${value.unit.slice(1)}` : undefined;
      return unit !== undefined && /^[+-]?\d+(?:\.\d+)?$/.test(value.amount)
        ? `${value.amount}${unit}`
        : undefined;
    }
    case 'string':
      return quoted(value.value);
  }
}

function snak({ property, value }: { property: string; value: Value }): string[] {
  const text = valueText(value);
  return text && PROPERTY.test(property) ? [property, text] : [];
}

/** A command in QuickStatements' first format, unless the subject or the value has no item. A qualifier with none is left out. */
export function quickStatementOf(fact: Fact): string | undefined {
  const main = snak(fact);
  if (!ITEM.test(fact.subject.id) || !main.length) return undefined;
  const [link] = fact.evidence.flatMap((one) => revisionUrl(one) ?? []);
  const reference = link && quoted(link.replaceAll('/*', '/%2A'));
  const source = reference ? [isRevisionLink(link) ? IMPORT_URL : REFERENCE_URL, reference] : [];
  return [fact.subject.id, ...main, ...fact.qualifiers.flatMap(snak), ...source].join('\t');
}
