import { test } from 'vitest';
import { filterScope } from '../../../topologies/stages/filter-scope.js';
import { admission } from '../../support/following.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';
import { revision } from '../../support/stages.js';

followsItsSource(() => filterScope(admission()));

test('drops what is out of the scope, and has a copied line arrive anew', () => {
  const source = cold('-a-b-|', {
    a: revision(1, { title: 'Dale' }),
    b: { ...revision(2), factstream: { arrival: '1-1' } },
  });
  return expectMarbles(source.pipe(filterScope(admission({ titles: ['Lunsby'] }))), '---b-|', {
    b: { pageId: '2', factstream: undefined },
  });
});
