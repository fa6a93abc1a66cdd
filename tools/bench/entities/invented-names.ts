import type { PageFact } from '../../../schemas/fact.js';
import type { EntityValue } from '../../../schemas/value.js';
import { factId } from '../../../src/core/identity.js';
import { sharedId } from '../../../src/core/local-ids.js';
import type { PageWrite } from '../../../src/core/ports/graph.js';

type Name = EntityValue & { label: string };

const word = (n: number): string =>
  `Ze${n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]!)}`;
const named = (kind: 'person' | 'organization', label: string): Name => ({
  type: 'entity',
  id: sharedId('bench', kind, label),
  label,
  kind,
});

/** A tenth of the firms share their first word, as banks and universities do. */
export const firm = (n: number, form = ''): Name =>
  named('organization', `${n % 10 ? word(n) : 'First'} ${word(n + 1)}${form}`);
export const person = (n: number): Name => named('person', `${word(n % 500)} ${word(n)}`);

export function employment({ id, label, kind }: Name, value: Name): PageFact {
  return {
    ...{ id: factId(id, 'P108', value, []), subject: { id, label, kind }, value, qualifiers: [] },
    ...{ property: 'P108', propertyLabel: 'employer', wikidata: 'unlinked', violations: [] },
    evidence: [{ sentences: [`${label} works for ${value.label}.`], confidence: 0.9 }],
  };
}

export const pageOf = (pageId: string, facts: PageFact[]): PageWrite => ({
  page: { source: 'bench', pageId },
  version: { timestamp: '2024-01-01T00:00:00.000Z', revisionId: '1', kind: 'edit', epoch: 1 },
  facts,
});
