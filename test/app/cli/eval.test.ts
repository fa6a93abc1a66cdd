import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../../../src/core/lists.js';
import { citations } from '../../support/citations.js';
import { attempt, factstream } from '../../support/cli.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';

/** The verb tells the class, and the names tell nothing. */
function pubmed(label = 'sensitivity') {
  const folder = scratchFolder();
  const lines = range(240).map((i) => ({
    fold: i % 3,
    label: i % 2 ? label : 'None',
    tokens: [`drug${i}`, i % 2 ? 'kill' : 'and', `m${i}`],
    sentences: [[0, 3]],
    entities: [
      { type: 'drug', start: 0, end: 1, text: `drug${i}` },
      { type: 'mutation', start: 2, end: 3, text: `m${i}` },
    ],
  }));
  for (const arity of ['ternary', 'binary'])
    writeFileSync(join(folder, `${arity}.jsonl`), lines.map((line) => JSON.stringify(line)).join('\r\n'));
  return folder;
}

test('eval prints its figures beside the published ones, and does no trial twice', async () => {
  const args = [
    'eval',
    'pubmed',
    pubmed(),
    '--profile',
    'small',
    '--epochs',
    '6',
    '--dev',
    '--data',
    scratchFolder(),
  ];
  const first = await attempt([...args, '--json']);
  expect(JSON.parse(first.stdout).rows.map((row) => [row.model, row['5: ternary cross'].mean])).toEqual([
    ['Lookup of the names alone', 50],
    ['RE', 100],
    ['RE with SDE', 100],
    ['RE, names masked', 100],
    ['RE (published)', 85.1],
    ['RE with SDE (published)', 86.7],
  ]);
  const again = await attempt(args);
  expect(again.stderr.match(/was done before/g)).toHaveLength(6);
  expect(again.stdout).toMatch(/^RE with SDE \(published\) +88.6 +89.2 +90.1 +88.7 +86.7 +81.3$/m);
});

test("the stream profile learns from the encoder's states", async () => {
  const args = [
    'eval',
    'pubmed',
    pubmed(),
    '--profile',
    'stream',
    '--models',
    'masked',
    '--epochs',
    '6',
    '--dev',
  ];
  const { rows } = JSON.parse(
    await factstream([...args, '--model', 'starter', '--json', '--data', scratchFolder()]),
  );
  expect(rows[1]).toMatchObject({ model: 'RE, names masked', '5: ternary cross': { mean: 100 } });
  expect(await attempt([...args, '--model', 'none'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--model'),
  });
});

test('a wrong record is named with its line and field', async () => {
  expect(await attempt(['eval', 'pubmed', pubmed('cure')])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('ternary.jsonl line 2 is not a PubMed instance: label'),
  });
});

test('eval cora trains every method on the same few citations, and repeats itself', async () => {
  const file = scratchFile(
    'cora.jsonl',
    citations(40)
      .map((line) => JSON.stringify(line))
      .join('\n'),
  );
  const accuracies = async () => {
    const { rows } = JSON.parse(
      await factstream(['eval', 'cora', file, '--labelled', '5', '--seeds', '1', '--json']),
    );
    return rows.map((row) => row['5 labelled'].mean);
  };
  const first = await accuracies();
  expect(Math.min(...first.slice(0, 5))).toBeGreaterThan(90);
  expect(first.slice(5)).toEqual([66.5, 67.6, 67.2, 71.3, 69.8]);
  expect(await accuracies()).toEqual(first);
  expect(await attempt(['eval', 'cora', file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--labelled'),
  });
});
