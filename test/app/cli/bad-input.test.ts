import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { attempt, factstream, linesOf, SAMPLE, statusOf } from '../../support/cli.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';

const ONE_LINE = /^factstream: [^\n]+\n$/;
const [good, alsoGood] = linesOf(SAMPLE.revisions);
const input = scratchFile('good.jsonl', good!);

/** A loopback port that this test held a moment ago, so nothing else answers there. */
async function closedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

test.each([
  [['run', '--input', 'absent.jsonl'], 'absent.jsonl'],
  [['run', '--input', input, '--wikidata', 'absent.json'], 'absent.json'],
  [['run', '--input', input, '--wikidata', input], 'good.jsonl'],
  [['run', '--input', input, '--model', scratchFolder()], 'is not a model folder'],
  [['run', '--input', input, '--data', join(input, 'below')], 'data folder'],
  [['run', '--input', input, '--seed', 'x'], 'whole number'],
  [['run', '--input', input, '--strikt'], 'Did you mean --strict?'],
  [['run'], '--input FILE'],
  [['run', '--wiki', 'http://127.0.0.1:9'], 'pass --contact'],
  [['run', '--input', input, '--backfill'], '--backfill needs a live wiki'],
  [['extract'], 'either a file or --page'],
  [['extract', input, '--subject', 'Ada'], 'item id'],
  [['demo', '--data', dirname(input)], 'empty --data folder'],
  [['walk'], 'unknown command'],
  [['export', '--format', 'xml'], 'jsonl'],
  [['status'], 'no data in'],
  [['extract', input], 'needs a model'],
  [['query', '--param', 'who=Ada', 'RETURN 1'], 'NAME=JSON'],
])('%j exits 2 with one line', async (args, hint) => {
  const { code, stdout, stderr } = await attempt(args);
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(ONE_LINE) });
  expect(stderr).toContain(hint);
});

test.each(['kafka', 'neo4j'])(
  'an unreachable %s exits 1 with one line, which has no password',
  async (server) => {
    const address = `127.0.0.1:${await closedPort()}`;
    const env = { FACTSTREAM_KAFKA_USERNAME: 'ada', FACTSTREAM_KAFKA_PASSWORD: 'hush-hush' };
    const flags = server === 'kafka' ? ['--kafka', address] : ['--neo4j', `bolt://ada:hush-hush@${address}`];
    const { code, stderr } = await attempt(
      ['run', '--input', input, '--wikidata', SAMPLE.wikidata, ...flags],
      { env },
    );
    expect([code, stderr]).toEqual([1, expect.stringMatching(ONE_LINE)]);
    expect(stderr).toContain(address);
    expect(stderr).not.toContain('hush-hush');
  },
);

test('a mistyped flag does not echo its secret', async () => {
  const { code, stderr } = await attempt(['status', '--neo4j-pasword=hush-hush']);
  expect([code, stderr]).toEqual([2, expect.not.stringContaining('hush-hush')]);
});

test('--device cpu with no native binding is an error, while auto falls back and says why', async () => {
  const env = { FACTSTREAM_NATIVE_HOME: scratchFolder() };
  const run = (device: string) =>
    attempt(['run', '--input', input, '--no-train', '--device', device], { env });
  const fallback = await run('auto');
  // Where npm ran its install script, the optional dependency is itself a native binding.
  if (fallback.stderr.includes('Tensors: native')) return expect((await run('cpu')).code).toBe(0);
  expect(fallback.stderr).toContain('WebAssembly, as the native binding is not installed');
  expect(await run('cpu')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('factstream setup-native'),
  });
});

describe('malformed lines', () => {
  const mixed = scratchFile(
    'mixed.jsonl',
    [`\uFEFF${good}`, '{"source":', '', '{"source":"x","pageId":1}', alsoGood].join('\r\n'),
  );
  const args = (data: string) => [
    'run',
    '--input',
    mixed,
    '--wikidata',
    SAMPLE.wikidata,
    '--no-train',
    '--data',
    data,
  ];

  test('become dead letters with their line and reason, and the run goes on', async () => {
    const data = scratchFolder();
    const { code, stderr } = await attempt(args(data), { env: { FACTSTREAM_STRICT: 'false' } });
    expect(code).toBe(0);
    expect(stderr).toMatch(/mixed.jsonl line 2: .*JSON/);
    expect(stderr).toMatch(/mixed.jsonl line 4: .*(timestamp|text)/);
    expect(await statusOf(['--data', data])).toMatchObject({ revisions: 2, pages: 2, deadLetters: 2 });
  });

  test('stop a strict run without end, once each', async () => {
    const follow = [...args(scratchFolder()), '--follow', '--strict'];
    const runs = [await attempt(follow), await attempt(follow)];
    expect(runs.map(({ code, stderr }) => [code, stderr.match(/Dead letter at .* line (\d)/)?.[1]])).toEqual([
      [1, '2'],
      [1, '4'],
    ]);
  });

  test('fail a strict run, also when it is repeated', async () => {
    const data = scratchFolder();
    expect((await attempt([...args(data), '--strict'])).code).toBe(1);
    expect((await attempt(args(data), { env: { FACTSTREAM_STRICT: '1' } })).code).toBe(1);
    expect(
      JSON.parse(await factstream(['status', '--json'], { env: { FACTSTREAM_DATA: data } })),
    ).toMatchObject({ revisions: 2, deadLetters: 2 });
  });
});

test.each([
  'run',
  'ingest',
  'build',
  'train',
  'extract',
  'export',
  'query',
  'status',
  'filter stats',
  'model export',
])('%s has help', async (command) => {
  const help = await factstream([...command.split(' '), '--help']);
  expect(help).toContain(`Usage: factstream ${command}`);
  expect(help).toContain('FACTSTREAM_DATA');
});
