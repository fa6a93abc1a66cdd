import { expect, test } from 'vitest';
import { residueIn } from '../../scripts/bench/residue.js';
import { hasMarkup } from '../../src/parse/wikitext/page.js';

test.each([
  ["It is ''old.", 'emphasis'],
  ['It is <span class="a">old.', 'tag'],
  ['It is &mdash; old.', 'entity'],
  ['A pier, 200px wide.', 'image'],
  ['It is {old.', 'brace'],
])('the markup check can fail on %j, which the reader lets through', (text, kind) => {
  expect([hasMarkup(text), residueIn(text)]).toEqual([false, kind]);
});

test('the markup check passes prose', () => {
  expect(residueIn('Roos & Son\'s "Auk" [sic] is 3 < 4 m (10 ft) long.')).toBeUndefined();
});
