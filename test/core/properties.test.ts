import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { ModelRegistry } from '../../src/train/models/registry.js';
import { modelFiles, roundReport } from '../support/models.js';
import { scratchFolder } from '../support/scratch.js';

test('a choice of properties outlasts models and workers, and only a change makes a new epoch', async () => {
  const log = openSqliteLog(join(scratchFolder(), 'log.sqlite'));
  onTestFinished(() => log.close());
  const start = async (properties?: string[]) => {
    const registry = new ModelRegistry(log);
    await registry.chooseProperties(properties);
    await registry.amend({});
    const serving = await registry.serving();
    return [serving?.epoch, serving?.properties];
  };
  const trainer = new ModelRegistry(log);

  expect(await start(['P69', 'P19'])).toEqual([undefined, undefined]);
  await trainer.record(modelFiles(), roundReport(true));
  expect(await start(['P19', 'P69', 'P19'])).toEqual([1, ['P19', 'P69']]);
  await trainer.adopt(modelFiles());
  expect(await start(['P39'])).toEqual([3, ['P39']]);
  await trainer.rollBack();
  expect(await start()).toEqual([4, ['P39']]);
  expect(await start([])).toEqual([5, undefined]);
  expect(await start([])).toEqual([5, undefined]);
});
