import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freePort } from '../../../tools/servers/ports.js';
import { attempt, factstream } from '../../support/cli.js';
import { scratchFolder } from '../../support/scratch.js';
import { demoCopy } from '../../support/serving.js';
import { toolsContract } from './tools.contract.js';

toolsContract(async () => ({ data: scratchFolder() }));

test('query runs a recipe as CSV, asks for its parameters, and fails past its row limit', async () => {
  const query = ['query', '--data', await demoCopy()];
  const csv = await factstream([
    ...query,
    '--recipe',
    'alumni',
    '--param',
    'school="Oskerry Conservatory"',
    '--format',
    'csv',
  ]);
  expect(csv).toMatch(/^person,degree,year\n.*^Tove Noluster,master's degree,1872$/ms);
  expect(await attempt([...query, '--recipe', 'alumni'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--param 'school="),
  });
  expect(await attempt([...query, '--max-rows', '5', 'MATCH (f:Fact) RETURN f.id'])).toMatchObject({
    code: 2,
    stdout: '',
  });
});

test("the filter's sample shows the doubted sentences, and none of a page that was purged", async () => {
  const where = ['--data', await demoCopy()];
  const sample = async () =>
    JSON.parse(await factstream(['filter', 'sample', '--property', 'p69', '--json', ...where]));
  const [worst, ...others] = await sample();
  expect(worst).toMatchObject({ property: 'P69', dropped: true, text: expect.stringContaining('lectured') });
  await factstream(['purge', worst.page, ...where]);
  expect(await sample()).toEqual(others.filter(({ page }) => page !== worst.page));
  const since = async (time: string) =>
    JSON.parse(await factstream(['filter', 'stats', '--since', time, '--json', ...where])).length;
  expect([await since('1 day'), await since('2999-01-01')]).toEqual([5, 0]);
});

test('doctor names each dependency that fails with its mend, and makes no folder', async () => {
  const [data, closed] = [join(scratchFolder(), 'new'), `127.0.0.1:${await freePort()}`];
  const { code, stdout } = await attempt([
    'doctor',
    '--json',
    '--data',
    data,
    '--kafka',
    closed,
    '--neo4j',
    `bolt://${closed}`,
    '--wikidata',
    'none.json',
    '--model',
    'nowhere',
  ]);
  const failed = JSON.parse(stdout).filter(({ state, mend }) => state === 'failed' && mend);
  expect([code, failed.map(({ name }) => name), existsSync(data)]).toEqual([
    1,
    ['Kafka', 'Neo4j', 'knowledge base', 'model'],
    false,
  ]);
  expect(await factstream(['doctor', '--data', await demoCopy()])).toMatch(/^ok +model: model 1/m);
});
