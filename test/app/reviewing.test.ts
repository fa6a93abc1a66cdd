import { expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../connectors/embedded/graph.js';
import { openReview, run, StaleViewError } from '../../src/app/index.js';
import { describeFact } from '../../src/graph/browse/shown-facts.js';
import { exported } from '../connectors/graph/writes.js';
import { factstream } from '../support/cli.js';
import { scratchFile, scratchFolder } from '../support/scratch.js';
import { tablesFolder } from '../support/tables.js';

test('a program and a command mend a file’s facts, beside the process that owns the graph', async () => {
  const page = scratchFile('halm.txt', 'Halm AB is based in Lunsby. It has 1,200 hands, or 1,350 in summer.');
  const options = { data: scratchFolder(), device: 'wasm' };
  await run({ ...options, input: [page], train: false });
  const graph = await openEmbeddedGraph(options.data);
  const [anna, bo, other] = await Promise.all(
    [{ reviewer: 'Anna' }, { reviewer: 'Bo' }, { kb: tablesFolder({}) }].map((more) =>
      openReview({ ...options, ...more }),
    ),
  );
  onTestFinished(async () => {
    for (const opened of [anna, bo, other, graph]) await opened.close();
  });
  const accepted = async () =>
    (await exported(graph)).filter(({ verdict }) => verdict === 'accepted').map(describeFact);

  const fact = { page, sentence: 'hands', subject: 'Halm AB', property: 'employees', value: '1,200' };
  await expect(other.add(fact)).rejects.toThrow('built with another knowledge base');
  const [{ id }] = (await anna.add(fact)).facts;
  expect(await accepted()).toEqual(['Halm AB, employees: 1200']);
  await expect(bo.judge([id], 'rejected', { seen: null })).rejects.toThrow(StaleViewError);

  const flags = ['--data', options.data, '--device', 'wasm', '--reviewer', 'Bo'];
  expect(await factstream(['review', 'correct', id, '1,350', ...flags])).toContain(`${id}  rejected`);
  expect(await accepted()).toEqual(['Halm AB, employees: 1350']);
  await bo.undo();
  expect(await accepted()).toEqual(['Halm AB, employees: 1200']);
});
