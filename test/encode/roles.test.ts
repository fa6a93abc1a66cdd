import { expect, test } from 'vitest';
import { range } from '../../src/core/lists.js';
import { MOST_PAIRS, scoreRoles } from '../../src/encode/roles.js';

test('a window keeps only its likeliest pairs, where every two names are a little likely', async () => {
  const names = range(60);
  const window = { mentions: names.map((n) => ({ first: n, last: n })), clusters: names.map((n) => [n]) };
  const scores = names.flatMap((subject) =>
    names.flatMap((value) =>
      subject === value ? [] : { subject, property: 'P47', value, logit: subject === 59 ? -2 : -3 },
    ),
  );
  const pairs = await scoreRoles(scores, window, { qualifiers: [] });
  expect(pairs).toHaveLength(MOST_PAIRS);
  expect(pairs.filter(({ subject }) => subject === 59)).toHaveLength(59);
});
