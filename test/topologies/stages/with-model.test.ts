import { expect, test } from 'vitest';
import { withModel } from '../../../topologies/stages/with-model.js';
import { cold, expectMarbles, followsItsSource, takes } from '../../support/marbles.js';
import { slowPorts } from '../../support/stages.js';

followsItsSource(() => withModel(slowPorts()));

test('swaps the model and catches up with the verdicts between batches, and never within one', async () => {
  let epoch = 0;
  const ports = { ...slowPorts(), models: { serving: takes(1, () => ({ epoch: ++epoch })) } };
  const by = (epoch: number) => [{ model: { epoch } }, { model: { epoch } }];
  await expectMarbles(cold('-a-a-|', { a: [{}, {}] }).pipe(withModel(ports)), '--a-b|', {
    a: by(1),
    b: by(2),
  });
  expect(ports.verdicts.catchUp).toHaveBeenCalledTimes(2);
});
