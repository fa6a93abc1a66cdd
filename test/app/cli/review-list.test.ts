import { expect, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { range } from '../../../src/core/lists.js';
import { entity, fact, write } from '../../connectors/graph/writes.js';
import { factstream } from '../../support/cli.js';
import { scratchFolder } from '../../support/scratch.js';

test('review list says how many passages it leaves out, and its JSON has the citations of all', async () => {
  const data = scratchFolder();
  const pages = range(14).map((n) => write(`p${n}`, 1, [fact(entity('Q2'))]));
  for (const { page, prose } of pages) {
    prose!.citations = [{ text: `Source of ${page.pageId}` }];
    prose!.sentences[0]!.citations = [0];
  }
  const graph = await openEmbeddedGraph(data);
  await graph.writePages(pages);
  await graph.close();

  const text = await factstream(['review', 'list', '--data', data]);
  expect(text.match(/cites: /g)).toHaveLength(12);
  expect(text).toContain('and 2 more passages');
  const { evidence, citations } = JSON.parse(await factstream(['review', 'list', '--json', '--data', data]));
  expect([evidence.length, citations.length]).toEqual([14, 14]);
});
