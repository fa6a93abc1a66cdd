import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readModelFolder, writeModelFolder } from '../../../connectors/files/model-folder.js';
import { valuesAgree } from '../../../src/core/agreement.js';
import { extract, openGraph, run } from '../../../src/app/index.js';
import {
  attempt,
  demo,
  factstream,
  fixedModel,
  linesOf,
  parseFacts,
  SAMPLE,
  statusOf,
} from '../../support/cli.js';
import { day, year } from '../../support/pages.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';

let where: string[];
beforeAll(async () => void (where = ['--data', (await demo()).data]), 300_000);

const BIOGRAPHY =
  "'''Ula Fennimore''' (born 3 March 1880) was a surveyor.\n\n== Early life ==\nShe was born in [[Yarrowby]]. She studied at [[Lunsby College]]. " +
  'Money was short, and the winters were long. The [[doctorate]] came in 1903, after a hard final year. She visited [[Aldermere]] in 1911.';

describe('the demo', () => {
  test('shows new facts with their sentences, a Cypher answer, the vandal and the filter', async () => {
    const { shown } = await demo();
    expect(shown).toMatch(
      /New facts.*\n\n.* — .*confidence.*\n +(start time|end time|academic degree|replaces): .*\n(.*\n)*? +“/,
    );
    expect(shown).toMatch(/Ilse Grenberry +Governor of Upper Velmark +1886 +1894/);
    expect(shown).toMatch(
      /Tove Noluster +Aldermere +edit +retracted\n +Tove Noluster +Yarrowby +edit +active/,
    );
    expect(shown).toMatch(/P69 educated at +\d+ +[1-9]\d* +\d+%/);
  });

  test('leaves a status and filter rates that add up', async () => {
    const [status, facts] = [
      await statusOf(where),
      parseFacts(await factstream(['export', '--format', 'jsonl', ...where])),
    ];
    const rates = JSON.parse(await factstream(['filter', 'stats', '--json', ...where]));
    const total = (key: string) => rates.reduce((sum, rate) => sum + rate[key], 0);
    expect(rates).toContainEqual(
      expect.objectContaining({ property: 'P569', epoch: 1, seen: expect.any(Number), dropped: 0 }),
    );
    expect(status).toMatchObject({
      revisions: 126,
      pages: 119,
      deadLetters: 0,
      facts: { active: facts.length },
      model: { epoch: 1 },
      filter: { seen: total('seen'), dropped: total('dropped') },
    });
    expect(facts.length).toBeGreaterThan(450);
  });

  test('answers Cypher with parameters, plain numbers and dates, and refuses to write', async () => {
    const cypher = `MATCH (f:Fact {property: 'P39'})-[:SUBJECT]->(:Entity {label: $who}) RETURN f.startEarliest AS since, count(f) AS n`;
    expect(
      JSON.parse(await factstream(['query', '--param', 'who="Ilse Grenberry"', cypher, ...where])),
    ).toEqual([{ since: '1886-01-01', n: 1 }]);
    expect(await attempt(['query', 'MATCH (f:Fact) DETACH DELETE f', ...where])).toMatchObject({
      code: 2,
      stdout: '',
    });
  });
});

describe('extract', () => {
  test('finds a fact whose qualifiers stand in a sentence that is not next to its main one', async () => {
    const facts = parseFacts(
      await factstream(['extract', scratchFile('ula.wiki', BIOGRAPHY), ...(await fixedModel())]),
    );
    expect(facts.map(({ property }) => property).sort()).toEqual(['P19', 'P569', 'P69']);
    expect(facts.find(({ property }) => property === 'P69')).toMatchObject({
      subject: { id: 'local:file:title:Ula Fennimore' },
      value: { label: 'Lunsby College' },
      qualifiers: [
        { property: 'P512', value: { label: 'doctorate' } },
        { property: 'P582', value: year(1903) },
      ],
      wikidata: 'unlinked',
      evidence: [
        {
          text: 'She studied at Lunsby College.',
          sentences: [
            'She studied at Lunsby College.',
            'The doctorate came in 1903, after a hard final year.',
          ],
        },
      ],
    });
  });

  test('reads plain text from standard input, as Windows saves it', async () => {
    const stdin =
      '\uFEFFUla Fennimore (born 3 March 1880) was a surveyor.\r\n\r\nShe was born in Yarrowby.\r\n';
    const facts = parseFacts(await factstream(['extract', '-', ...where], { stdin }));
    expect(facts.find(({ property }) => property === 'P19')).toMatchObject({
      subject: { label: 'Ula Fennimore' },
      value: { label: 'Yarrowby' },
    });
    expect(facts.some(({ value }) => valuesAgree(value, day(1880, 3, 3)))).toBe(true);
  });

  test('prints for a file of revisions just what a run of it exports', async () => {
    const all = scratchFile(
      'all.jsonl',
      readFileSync(SAMPLE.edits, 'utf8') + readFileSync(SAMPLE.revisions, 'utf8'),
    );
    expect(await factstream(['extract', all, '--device', 'wasm', ...where])).toBe(
      await factstream(['export', ...where]),
    );
  });
});

describe('a finished data folder', () => {
  const options = async () => ({
    data: scratchFolder(),
    wikidata: SAMPLE.wikidata,
    model: (await demo()).model,
    input: [scratchFile('one.jsonl', linesOf(SAMPLE.revisions)[0]!)],
    train: false,
  });

  test('fills a graph that was deleted', async () => {
    const settings = await options();
    const { facts } = await run(settings);
    for (const name of readdirSync(settings.data))
      if (name.startsWith('graph.')) rmSync(join(settings.data, name));
    expect(await run(settings)).toMatchObject({ pages: 1, facts });
  });

  test('lists its models, and after a rollback holds the facts of the earlier one again', async () => {
    const settings = await options();
    const here = ['--data', settings.data];
    const first = await run(settings);
    const timid = readModelFolder(settings.model);
    const never = { slope: 0.01, bias: -99 };
    for (const one of timid.spec.properties) one.calibration = { facts: never, qualifiers: never };
    const model = scratchFolder();
    writeModelFolder(model, timid);
    expect((await run({ ...settings, model })).facts.active).toBe(0);

    await factstream(['model', 'rollback', ...here]);
    expect(JSON.parse(await factstream(['model', 'list', '--json', ...here]))).toMatchObject([
      { epoch: 1 },
      { epoch: 2 },
      { epoch: 3, restores: 1 },
    ]);
    expect((await run({ ...settings, model })).facts.active).toBe(first.facts.active);
    expect(JSON.parse(await factstream(['model', 'list', '--json', ...where]))).toMatchObject([
      { epoch: 1, round: { promoted: true, alpha: expect.any(Number), losses: expect.any(Array) } },
    ]);
  });

  test('keeps its own dump when extract is given another, and extract refuses a file with no revision', async () => {
    const settings = await options();
    await run(settings);
    const statuses = async (...flags: string[]) => {
      const args = ['extract', ...settings.input, '--data', settings.data, ...flags];
      return parseFacts(await factstream(args, { env: { XDG_CACHE_HOME: scratchFolder() } })).map(
        ({ wikidata }) => wikidata,
      );
    };
    const before = await statuses();
    expect(before).not.toContain('unlinked');
    expect(
      new Set(await statuses('--wikidata', scratchFile('tiny.json', '{"type":"item","id":"Q1"}'))),
    ).toEqual(new Set(['unlinked']));
    expect(await statuses()).toEqual(before);
    expect(
      await attempt([
        'extract',
        scratchFile('indented.json', '{\n"source": "a"\n}'),
        '--data',
        settings.data,
      ]),
    ).toMatchObject({ code: 2 });
  });
});

test('the library runs, reads the graph and extracts', async () => {
  const options = { data: scratchFolder(), wikidata: SAMPLE.wikidata, model: (await demo()).model };
  const [line] = linesOf(SAMPLE.revisions);
  const status = await run({ ...options, input: [scratchFile('one.jsonl', line!)], train: false });
  const graph = await openGraph(options);
  const exported = [];
  for await (const fact of graph.activeFacts()) exported.push(fact);
  await graph.close();
  expect(status).toMatchObject({ revisions: 1, facts: { active: exported.length } });
  expect(exported.length).toBeGreaterThan(2);
  expect(await extract([JSON.parse(line!)], options)).toEqual(exported);
});
