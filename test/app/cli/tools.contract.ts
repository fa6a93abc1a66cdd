import { parse } from 'csv-parse/sync';
import { Parser } from 'n3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { unpack } from '../../../schemas/codec.js';
import { GroupsMessage } from '../../../schemas/groups.js';
import type { Settings } from '../../../src/app/settings.js';
import { withWiring } from '../../../src/app/wiring.js';
import { sendDeadLetter } from '../../../src/log/dead-letters.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { attempt, factstream, fixedModel, launch, linesOf, parseFacts, SAMPLE } from '../../support/cli.js';
import { flags, status } from '../../support/deployment.js';
import { scratchFile } from '../../support/scratch.js';
import { serving } from '../../support/serving.js';

const LINES = linesOf(SAMPLE.revisions);
const jsonLines = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const soon = (check: () => unknown) => vi.waitFor(check, { timeout: 90_000, interval: 250 });

/** What the tools of operators, engineers and editors must do on every choice of log and graph. */
export function toolsContract(open: () => Promise<Settings>) {
  test('an operator sees a stall, mends it, replays a dead letter, and traces a page', async () => {
    const settings = await open();
    const [where, model] = [flags(settings), await fixedModel()];
    await factstream([
      'ingest',
      '--input',
      scratchFile('in.jsonl', [...LINES.slice(0, 3), '{"title":'].join('\n')),
      ...where,
    ]);
    expect(await attempt(['status', '--check', ...where])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('3 revisions wait, and no builder runs'),
    });
    const server = await serving(['serve', ...where]);
    onTestFinished(server.stop);
    expect((await fetch(`${server.url}health`)).status).toBe(503);

    await withWiring(settings, SILENT, async (wiring) =>
      sendDeadLetter(await wiring.log(), { file: 'old', line: 1 }, 'it failed 3 times', LINES[3]!),
    );
    expect(await attempt(['dead-letters', 'replay', '--all', ...where])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Replayed 1 of 2'),
      stderr: expect.stringContaining('Mend it'),
    });
    expect(jsonLines(await factstream(['dead-letters', 'list', '--json', ...where]))).toMatchObject([
      { value: '{"title":' },
    ]);

    await factstream(['dead-letters', 'drop', '--all', ...where]);
    expect(await status(settings)).toMatchObject({ deadLetters: 0 });

    await factstream(['build', '--drain', ...model, ...where]);
    expect((await fetch(`${server.url}health`)).status).toBe(200);
    const metrics = await (await fetch(`${server.url}metrics`)).text();
    expect(metrics).toMatch(/^factstream_revisions_read_total\{worker="ingest-1-\d+"\} 3$/m);
    expect(metrics).toMatch(/^factstream_revisions_built_total\{worker="build-1-\d+"\} 4$/m);
    const trace = await factstream([
      'trace',
      '--page',
      JSON.parse(LINES[3]!).title.replace(' ', '_'),
      ...where,
    ]);
    expect(trace).toMatch(
      /Topic: 1 revision.*Dead letter, settled.*read by model 1.*distant label.*\+ .*place of birth/s,
    );
  });

  test("an editor's verdicts reach the exports and the trainer, and changes are followed", async () => {
    const settings = await open();
    const where = flags(settings);
    const input = (lines: string[]) => ['--input', scratchFile('in.jsonl', lines.join('\n'))];
    const server = await serving([
      'run',
      '--follow',
      '--no-train',
      ...input(LINES.slice(0, 20)),
      ...(await fixedModel()),
      ...where,
    ]);
    onTestFinished(server.stop);
    await soon(async () => expect(await status(settings)).toMatchObject({ revisions: 20 }));

    const [listed, rejected] = (
      await factstream([
        'review',
        'list',
        '--json',
        '--limit',
        '2',
        '--wikidata-status',
        'missing,conflicts,adds-qualifiers',
        ...where,
      ])
    ).split('\n');
    const fact = JSON.parse(listed!);
    await factstream(['review', 'accept', '-', ...where], { stdin: `\uFEFFid\r${listed}\r\n,,\r\n\r\n` });
    await server.ask('verdict', { id: JSON.parse(rejected!).id, verdict: 'rejected' });
    const exported = (...args: string[]) => factstream(['export', ...args, ...where]);
    expect(
      parse(await exported('--format', 'csv', '--verdict', 'Accepted'), { columns: true }),
    ).toMatchObject([{ id: fact.id, verdict: 'accepted' }]);
    const news = parseFacts(await exported('--wikidata-status', 'missing,adds-qualifiers'));
    const batch = await exported('--format', 'quickstatements', '--wikidata', SAMPLE.wikidata);
    const commands = batch.match(/^\S+\t\S+/gm)!;
    // An inferred fact, or one that would be an unsafe edit, is left out.
    expect(commands.length).toBeGreaterThan(news.length / 2);
    expect(news.map(({ subject, property }) => `${subject.id}\t${property}`)).toEqual(
      expect.arrayContaining(commands),
    );
    const statements = new Parser()
      .parse(await exported('--format', 'rdf'))
      .filter(({ object }) => object.value.endsWith('#Statement'));
    expect(statements).toHaveLength((await status(settings)).facts.active - 1);
    await soon(() =>
      withWiring(settings, SILENT, async (wiring) => {
        const pages = [];
        for await (const { value } of (await wiring.log()).scan('groups'))
          pages.push(unpack(GroupsMessage, value).groups);
        expect([
          pages.some((page) => page?.labels.some(({ reviewed }) => reviewed)),
          pages.some((page) => page?.rejected),
        ]).toEqual([true, true]);
      }),
    );

    const follower = launch(['changes', '--since', '1h', '--follow', '--verdict', 'accepted', ...where]);
    onTestFinished(() => void follower.child.kill('SIGKILL'));
    await soon(() => expect(follower.output.stdout).toContain('"added"'));
    const { source, pageId } = fact.evidence[0];
    await factstream([
      'ingest',
      ...input([JSON.stringify({ source, pageId, timestamp: new Date().toISOString(), kind: 'delete' })]),
      ...where,
    ]);
    await soon(() => expect(follower.output.stdout).toContain('"retracted"'));
    follower.child.kill('SIGINT');
    const { code, stdout } = await follower.ended;
    expect([code, jsonLines(stdout)]).toMatchObject([
      0,
      [
        { change: 'added', fact: { id: fact.id } },
        { change: 'retracted', reason: 'delete' },
      ],
    ]);
  });
}
