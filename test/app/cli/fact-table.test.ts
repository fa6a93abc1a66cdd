import { expect, test } from 'vitest';
import { factTable } from '../../../src/app/cli/fact-table.js';

const year = { type: 'time', time: '+2019-00-00T00:00:00Z', precision: 9 };
const fact = (label: string, pageId: string) => ({
  subject: { label },
  propertyLabel: 'owned by',
  value: { type: 'entity', id: 'Q1', label: 'Nordvik' },
  qualifiers: [{ propertyLabel: 'start time', value: year }],
  confidence: 0.934,
  evidence: [{ source: 'file', pageId }],
});

test('lists facts by subject, as text that can’t steer a terminal', () =>
  expect(factTable([fact('Orla\u001b\nAB', 'a'), fact('Halm', 'a')])).toEqual([
    'subject  property  value    confidence  qualifiers',
    'Halm     owned by  Nordvik  0.93        start time: 2019',
    'Orla AB  owned by  Nordvik  0.93        start time: 2019',
  ]));

test('names the pages where there are several', () =>
  expect(factTable([fact('Halm', 'a'), fact('Orla', 'b')])[2]).toMatch(/0.93 +b +start time/));
