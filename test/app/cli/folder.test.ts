import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { attempt, factstream, launch } from '../../support/cli.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';

test('a followed folder’s pages come and go with its files', async () => {
  const first = scratchFile('a.md', '# Orla\nOrla is a port.');
  const [folder, data] = [dirname(first), scratchFolder()];
  const flags = ['--follow', '--fields', 'text=body,title=headline', '--no-train', '--no-serve'];
  const { child, ended, output } = launch(['run', '--input', folder, '--data', data, ...flags]);
  onTestFinished(async () => void (child.kill(), await ended));
  const query = 'MATCH (p:Page) WHERE p.deleted = false RETURN p.title AS title';
  const pages = async () =>
    JSON.parse(await factstream(['query', '--format', 'json', '--data', data, query]));
  const patiently = { timeout: 60_000, interval: 1000 };

  await expect.poll(() => output.stderr, patiently).toContain('no model');
  await expect.poll(pages, patiently).toEqual([{ title: 'Orla' }]);
  writeFileSync(join(folder, 'b.csv'), 'headline,body\nDale,Dale is a town.');
  rmSync(first);
  await expect.poll(pages, patiently).toEqual([{ title: 'Dale' }]);
});

test('the data folder can’t be the input', async () => {
  const folder = scratchFolder();
  expect(await attempt(['run', '--input', folder, '--data', folder])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('name another with --data'),
  });
});
