import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import { openGraph } from '../../../src/app/index.js';
import { identifyLog } from '../../../src/log/identity.js';
import { entity, fact, said, write, writePage } from '../../connectors/graph/writes.js';
import { attempt, factstream, parseFacts } from '../../support/cli.js';
import { scratchFolder } from '../../support/scratch.js';
import { serving } from '../../support/serving.js';

const data = scratchFolder();
const subject = entity('Q1', 'Runa Holm');
const born = fact(entity('Q2', 'Lunsby'), {
  subject,
  property: 'P19',
  evidence: [said('Born in Lunsby.', 0.9)],
});
const studied = fact(entity('Q3', 'Dale'), { subject, evidence: [said('She studied\u001b at Dale.')] });
const QUESTION = 'where did Runa Holm go to college?';

beforeAll(async () => {
  const [log, graph] = [openSqliteLog(`${data}/log.sqlite`), await openEmbeddedGraph(data)];
  const [{ logId }, { identity }] = [await identifyLog(log), await graph.state()];
  await graph.bind(identity, { ...identity, logId });
  await writePage(graph, write('a', 1, [born, studied], { epoch: 0 }));
  await log.close();
  await graph.close();
});

test('the command, the library and the API give the same facts, the best first', async () => {
  const printed = parseFacts(await factstream(['search', '--json', '--data', data, ...QUESTION.split(' ')]));
  expect(printed.map(({ id }) => id)).toEqual([studied.id, born.id]);

  const graph = await openGraph({ data });
  onTestFinished(() => graph.close());
  expect(await graph.search(QUESTION)).toEqual(printed);

  const server = await serving(['serve', '--data', data]);
  onTestFinished(async () => void (await server.stop()));
  expect(await server.ask('ask', { text: QUESTION, limit: 1 })).toMatchObject({
    entities: [{ id: 'Q1', label: 'Runa Holm' }],
    facts: [{ id: studied.id, value: { label: 'Dale' }, evidence: [{ text: 'She studied\u001b at Dale.' }] }],
  });
  expect(await server.ask('ask', { text: ' ' })).toEqual({ error: 'A search needs a name or a question' });
});

test('it prints each fact over its sentence, and says so if there is none', async () => {
  expect(await factstream(['search', '--limit', '1', '--data', data, QUESTION])).toBe(
    'Runa Holm, label of P69: Dale\n  She studied  at Dale. [Page a]\n',
  );
  expect(await attempt(['search', '--data', data, 'Zorvath'])).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('name nothing'),
  });
});
