import { expect, test } from 'vitest';
import { generalPart, ownProperties, partsOf, withBase } from '../../src/model/parts.js';
import { withDecoder } from '../../src/model/registry.js';
import { modelFiles } from '../support/models.js';

function taught(pages: Record<string, number>, general = false) {
  const { spec, weights } = modelFiles();
  const properties = Object.entries(pages).map(([id, pages]) => ({
    id,
    pages,
    valueType: 'entity' as const,
    singleValued: false,
    roles: [],
  }));
  return { spec: { ...spec, properties, general }, weights };
}

const [own, base] = [taught({ P1: 20, P2: 19, P3: 3 }), taught({ P1: 500, P2: 500, P4: 500 }, true)];
const whole = withBase(own, base);

test('a model comes apart into what it was made of', () => {
  expect(partsOf(whole)).toEqual({ own, base });
  expect([whole, base, own].map(generalPart)).toEqual([base, base, undefined]);
});

test('a stream takes over a property of the base only once it has taught it well', () => {
  expect([...ownProperties(whole.spec)]).toEqual(['P1', 'P3']);
  expect([...ownProperties(whole.spec, true)]).toEqual(['P3']);
});

test("the user's choice of decoder holds for the base too", () => {
  expect(generalPart(withDecoder(whole, { method: 'independent' }))?.spec.decoder.method).toBe('independent');
});
