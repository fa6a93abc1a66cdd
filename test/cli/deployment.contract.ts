import { randomUUID } from 'node:crypto';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import neo4j from 'neo4j-driver';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { Random } from '../../src/model/random.js';
import { factstream, fixedModel, launch, linesOf, parseFacts, SAMPLE, statusOf } from '../support/cli.js';
import { scratchFile, scratchFolder } from '../support/scratch.js';
import { kafkaBrokers, neo4jUri } from '../support/servers.js';

const EDITS = linesOf(SAMPLE.edits);
const isEdited = (line: string) => EDITS.some((edit) => JSON.parse(edit).pageId === JSON.parse(line).pageId);
const LINES = [...linesOf(SAMPLE.revisions).filter((line, i) => i < 45 || isEdited(line)), ...EDITS];
const [ordered, jumbled] = [LINES, new Random(1).shuffled([...LINES, ...LINES])].map((lines) =>
  scratchFile('in.jsonl', lines.join('\n')),
) as [string, string];

const embedded = async () => ['--data', scratchFolder()];

async function servers(prefix = `${randomUUID()}.`) {
  const driver = neo4j.driver(neo4jUri!);
  await driver.executeQuery('MATCH (n) DETACH DELETE n').finally(() => driver.close());
  return [
    ...(await embedded()),
    '--kafka',
    kafkaBrokers!,
    '--kafka-topic-prefix',
    prefix,
    '--neo4j',
    neo4jUri!,
  ];
}

let [model, expected] = [[] as string[], ''];
const runArgs = (input: string, where: string[]) => [
  'run',
  '--input',
  input,
  '--no-train',
  ...model,
  ...where,
];
const exported = (where: string[]) => factstream(['export', ...where]);

function background(args: string[]) {
  const started = launch(args);
  onTestFinished(() => void started.child.kill('SIGKILL'));
  return started;
}

const until = (check: () => Promise<void>) => vi.waitFor(check, { timeout: 90_000, interval: 100 });

beforeAll(async () => {
  model = await fixedModel();
  const where = await embedded();
  await factstream(runArgs(ordered, where));
  expected = await exported(where);
  expect(parseFacts(expected).length).toBeGreaterThan(170);
}, 300_000);

describe.for([
  { name: 'the embedded default', open: embedded, available: true },
  { name: 'Kafka with Neo4j', open: servers, available: Boolean(kafkaBrokers && neo4jUri) },
])('$name', ({ open, available }) => {
  const onIt = test.skipIf(!available);

  onIt('exports the same facts for the input shuffled and doubled', async () => {
    const where = await open();
    await factstream(runArgs(jumbled, where));
    expect(await exported(where)).toBe(expected);
  });

  onIt('resumes a run that was stopped, and then killed', async () => {
    const where = await open();
    // Long enough that the run can't end before the signals come.
    const args = [...runArgs(jumbled, where), '--input', jumbled, ordered];
    for (const signal of ['SIGINT', 'SIGKILL'] as const) {
      const { child, output, ended } = background(args);
      await until(async () => expect(output.stderr).toContain('Tensors'));
      const { revisions } = await statusOf(where);
      await until(async () => expect((await statusOf(where)).revisions).toBeGreaterThan(revisions));
      child.kill(signal);
      expect((await ended).code).toBe(signal === 'SIGINT' ? 1 : null);
    }
    await factstream(args);
    expect(await exported(where)).toBe(expected);
    expect(await statusOf(where)).toMatchObject({ deadLetters: 0, lag: 0, model: { epoch: 1 } });
  });

  onIt('follows its topic, answers readers meanwhile, and retracts and restores a fact', async () => {
    const where = await open();
    const { child, ended } = background(['run', '--follow', '--no-train', ...model, ...where]);
    const [original, vandal, revert] = LINES.filter((line) => JSON.parse(line).title === 'Tove Noluster');
    const deletion = JSON.stringify({ ...JSON.parse(revert!), kind: 'delete', text: undefined });
    const birthplaces = [];
    for (const [i, stdin] of [original, vandal, revert, deletion].entries()) {
      await factstream(['ingest', '--input', '-', ...where], { stdin });
      await until(async () => expect((await statusOf(where)).revisions).toBe(i + 1));
      birthplaces.push(parseFacts(await exported(where)).filter(({ property }) => property === 'P19'));
    }
    expect(birthplaces).toMatchObject([
      [{ value: { label: 'Yarrowby' } }],
      [{ value: { label: 'Aldermere' } }],
      [{ id: birthplaces[0]![0]!.id }],
      [],
    ]);
    child.kill('SIGTERM');
    expect((await ended).code).toBe(0);
  });

  onIt('takes a page of 2 MiB, and refuses a larger one by its limit', async () => {
    const where = await open();
    const page = (pageId: number, bytes: number) => {
      const lead = JSON.parse(LINES[0]!);
      const filler = bytes - Buffer.byteLength(lead.text) - '<!---->'.length;
      const noise = Array.from({ length: filler / 36 + 1 }, () => randomUUID())
        .join('')
        .slice(0, filler);
      return JSON.stringify({ ...lead, pageId, text: `${lead.text}<!--${noise}-->` });
    };
    const input = scratchFile('large.jsonl', `${page(1, MAX_TEXT_BYTES)}\n${page(2, MAX_TEXT_BYTES + 1)}`);
    const { code, stderr } = await launch(runArgs(input, where)).ended;
    expect([code, stderr]).toEqual([0, expect.stringMatching(/Dead letter at .* line 2: .*2 MiB/)]);
    expect(await statusOf(where)).toMatchObject({ revisions: 1, pages: 1, deadLetters: 1 });
    expect(parseFacts(await exported(where)).length).toBeGreaterThan(2);
  });
});

describe.skipIf(!kafkaBrokers || !neo4jUri)('scaled out', () => {
  test('two builders with their own disks export what one embedded run does', async () => {
    const where = await servers();
    await factstream(['ingest', '--input', ordered, ...where]);
    await Promise.all(
      [1, 2].map(async () => factstream(['build', '--drain', ...model, ...where, ...(await embedded())])),
    );
    expect(await exported(where)).toBe(expected);
  });

  test("a trainer's model reaches a builder through Kafka, and an outside producer's junk is set aside", async () => {
    const prefix = `${randomUUID()}.`;
    const where = [...(await servers(prefix)), '--wikidata', SAMPLE.wikidata];
    await factstream(['ingest', '--input', SAMPLE.revisions, ...where]);
    const producer = new Kafka({ brokers: [kafkaBrokers!], logLevel: logLevel.NOTHING }).producer({
      createPartitioner: Partitioners.DefaultPartitioner,
    });
    await producer.connect();
    await producer
      .send({ topic: `${prefix}revisions`, messages: [{ value: '{"source":' }, { value: null }] })
      .finally(() => producer.disconnect());

    await factstream(['build', '--drain', ...where]);
    expect(await statusOf(where)).toMatchObject({ revisions: 120, deadLetters: 2, facts: { active: 0 } });
    await factstream(['train', '--drain', '--steps', '60', ...where, ...(await embedded())]);
    await factstream(['build', '--drain', ...where]);
    const { model, facts } = await statusOf(where);
    expect(model.epoch).toBe(1);
    expect(facts.active).toBeGreaterThan(300);
  });
});
