import { expect, test } from 'vitest';
import { growModel } from '../../src/core/model/weights.js';
import { Random } from '../../src/core/random.js';
import { en } from '../../src/lang/en/index.js';
import { GivenEncoder } from '../../src/train/documents.js';
import { Sighter } from '../../src/train/sightings.js';
import { Targets } from '../../src/train/targets.js';
import { encoder, starter } from '../support/encoder.js';
import { labelled } from '../support/marked-pages.js';
import { item, ref, statement } from '../support/pages.js';

const { properties } = starter.spec;
const supplies = { ...properties[0], id: 'supplies', tuned: undefined, taught: ['other' as const] };
const wider = growModel({ ...starter.spec, properties: [...properties, supplies] }, starter, new Random(1));
const [given, taught] = [new GivenEncoder(encoder, en), [properties.length]];

test('a labelled pair of plain text is seen the other way round too, as a negative', async () => {
  const items = [
    item('Q1', 'Halm', { statements: [statement('supplies', ref('Q2'))] }),
    item('Q2', 'Nordvik'),
  ];
  const page = await labelled(['{o Halm} supplies {o Nordvik}.'], items);
  const sightings = await new Sighter(wider, taught, given, new Random(1)).sight(page);
  const targets = new Targets([page]);
  expect(sightings.map(({ pair }) => [pair.subject, targets.relation(page, pair, supplies)]).sort()).toEqual([
    [0, { target: 1, weight: 1 }],
    [1, { target: 0, weight: 0.5 }],
  ]);
});
