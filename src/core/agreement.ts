import type { Statement } from '../../schemas/entity.js';
import type { WikidataStatus } from '../../schemas/fact.js';
import type { Qualifier, Value } from '../../schemas/value.js';
import { isLocal, valueKey } from './identity.js';
import { isUnknownEnd, timesAgree } from './time.js';

/** Whether both may be the same value, one of them perhaps less precise. */
export function valuesAgree(a: Value, b: Value): boolean {
  if (a.type === 'time' && b.type === 'time') return timesAgree(a, b);
  if (a.type === 'quantity' && b.type === 'quantity') {
    return Number(a.amount) === Number(b.amount) && (a.unit === b.unit || a.unit === '1' || b.unit === '1');
  }
  return valueKey(a) === valueKey(b);
}

/** Whether `qualifiers` gives this qualifier's property only other values. */
export function contradicts(qualifiers: readonly Qualifier[], { property, value }: Qualifier): boolean {
  const rivals = qualifiers.filter((other) => other.property === property);
  return rivals.length > 0 && !rivals.some((other) => valuesAgree(other.value, value));
}

/** How a fact stands to its subject's statements. `statements` is undefined where the subject has no item. */
export function wikidataStatus(
  fact: Statement,
  statements: Statement[] | undefined,
  singleValued: boolean,
): WikidataStatus {
  if (!statements || (fact.value.type === 'entity' && isLocal(fact.value.id))) return 'unlinked';
  const ofProperty = statements.filter(({ property }) => property === fact.property);
  const matches = ofProperty.filter(({ value }) => valuesAgree(value, fact.value));
  if (!matches.length) return singleValued && ofProperty.length ? 'conflicts' : 'missing';

  // A name with no item, or an unknown end, can neither confirm nor contradict a qualifier.
  const comparable = fact.qualifiers.filter((q) =>
    q.value.type === 'entity' ? !isLocal(q.value.id) : !isUnknownEnd(q),
  );
  const compatible = matches.filter(({ qualifiers }) => !comparable.some((q) => contradicts(qualifiers, q)));
  if (!compatible.length) return 'conflicts';
  const covers = ({ qualifiers }: Statement): boolean =>
    fact.qualifiers.every((q) => qualifiers.some(({ property }) => property === q.property));
  return compatible.some(covers) ? 'known' : 'adds-qualifiers';
}
