import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { attempt } from '../../support/cli.js';
import { demoCopy, serving } from '../../support/serving.js';

const TOKEN = 'a-token-for-the-tests';
const [JSON_TYPE, BEARER] = [{ 'content-type': 'application/json' }, { authorization: `Bearer ${TOKEN}` }];
let data: string;
let open, locked;

beforeAll(async () => {
  data = await demoCopy();
  [open, locked] = await Promise.all(
    [[], ['--token', TOKEN, '--allow-host', 'facts.example']].map((flags) =>
      serving(['serve', '--data', data, ...flags]),
    ),
  );
}, 400_000);
afterAll(() => Promise.all([open.stop(), locked.stop()]));

/** `fetch` would not let a test set Host. */
const send = (server, path: string, headers = {}, body?: string) =>
  new Promise<{ status?: number; body: string; headers: object }>((resolve, reject) =>
    request(server.url + path, { method: body ? 'POST' : 'GET', headers }, async (response) =>
      resolve({ status: response.statusCode, body: await text(response), headers: response.headers }),
    )
      .on('error', reject)
      .end(body),
  );

test.each([
  ['a name that another site points here', 'health', { host: 'evil.example' }, undefined, 403],
  ['a name that only starts as ours', '', { host: 'localhost.evil.example' }, undefined, 403],
  ["another site's page", 'api/health', { ...JSON_TYPE, origin: 'https://evil.example' }, '{}', 403],
  ['a page on another port', 'api/health', { ...JSON_TYPE, origin: 'http://127.0.0.1:1' }, '{}', 403],
  ['a sandboxed page', 'api/health', { ...JSON_TYPE, origin: 'null' }, '{}', 403],
  ["another site's image", 'metrics', { 'sec-fetch-site': 'cross-site' }, undefined, 403],
  ['a form', 'api/health', { 'content-type': 'text/plain' }, '{}', 400],
  ['broken JSON', 'api/names', JSON_TYPE, '{"text":', 400],
  ['a wrong field', 'api/names', JSON_TYPE, '{"text":1}', 400],
  ['a large body', 'api/query', JSON_TYPE, JSON.stringify({ cypher: ' '.repeat(70_000) }), 400],
  ['an unknown call', 'api/constructor', JSON_TYPE, '{}', 404],
  ['a path out of the page', '..%2Fpackage.json', {}, undefined, 404],
])('%s is refused', async (_, path, headers, body, status) => {
  expect(await send(open, path, headers, body)).toMatchObject({
    status,
    body: expect.stringContaining('"error"'),
  });
});

test('with a token, data needs it, and only the allowed names are answered', async () => {
  const statusOf = async (path: string, headers: object) => (await send(locked, path, headers)).status;
  expect([
    await statusOf('', {}),
    await statusOf('metrics', {}),
    await statusOf('health', { authorization: 'Bearer wrong' }),
    await statusOf('health', { ...BEARER, host: 'facts.example:443' }),
    await statusOf('health', { ...BEARER, host: 'evil.example' }),
  ]).toEqual([200, 401, 401, 200, 403]);
});

test('the page may load nothing from outside', async () => {
  expect((await send(open, '')).headers['content-security-policy']).toContain("default-src 'self'");
});

test('it listens beyond loopback only with a token, and says when its port is taken', async () => {
  const refusal = (...flags: string[]) => attempt(['serve', '--data', data, ...flags]);
  expect(await refusal('--host', '0.0.0.0')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs --token'),
  });
  expect(await refusal('--port', new URL(open.url).port)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('another --port'),
  });
});

test('the console gives 1,000 rows at a time, and neither writes nor reads files', async () => {
  const { rows, paging } = await open.ask('query', { cypher: 'UNWIND range(1, 5000) AS i RETURN i' });
  expect([rows.length, paging]).toEqual([1000, { page: 1, size: 1000 }]);
  for (const cypher of [
    'MATCH (f:Fact) DETACH DELETE f',
    `LOAD FROM '${data}/x.csv' RETURN *`,
    `COPY (RETURN 1) TO '${data}/x.csv'`,
    'INSTALL httpfs',
  ])
    expect(await open.ask('query', { cypher })).toEqual({ error: expect.stringContaining('read-only') });
});
