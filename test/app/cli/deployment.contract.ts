import { randomUUID } from 'node:crypto';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_TEXT_BYTES } from '../../../schemas/revision.js';
import type { Settings } from '../../../src/app/settings.js';
import { Random } from '../../../src/core/random.js';
import { factstream, fixedModel, launch, linesOf, parseFacts, SAMPLE, statusOf } from '../../support/cli.js';
import { exported, flags, status } from '../../support/deployment.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';

const EDITS = linesOf(SAMPLE.edits);
const isEdited = (line: string) => EDITS.some((edit) => JSON.parse(edit).pageId === JSON.parse(line).pageId);
const LINES = [...linesOf(SAMPLE.revisions).filter((line, i) => i < 30 || isEdited(line)), ...EDITS];
export const [ordered, jumbled] = [LINES, new Random(1).shuffled([...LINES, ...LINES])].map((lines) =>
  scratchFile('in.jsonl', lines.join('\n')),
) as [string, string];

/** The flags of the fixed model, and what an embedded run of `ordered` exports with it. */
export const reference = { model: [] as string[], facts: '' };

const runArgs = (input: string, where: Settings) => [
  'run',
  '--input',
  input,
  '--no-train',
  ...reference.model,
  ...flags(where),
];

function background(args: string[]) {
  const started = launch(args);
  onTestFinished(() => void started.child.kill('SIGKILL'));
  return started;
}

const until = (check: () => Promise<void>) => vi.waitFor(check, { timeout: 90_000, interval: 250 });

/** What every choice of log and graph must do. `open` gives an empty one. */
export function deploymentContract(open: () => Promise<Settings>) {
  beforeAll(async () => {
    reference.model = await fixedModel();
    const where = { data: scratchFolder() };
    await factstream(runArgs(ordered, where));
    reference.facts = await exported(where);
    expect(parseFacts(reference.facts).length).toBeGreaterThan(120);
  }, 300_000);

  test('exports the same facts for the input shuffled and doubled', async () => {
    const where = await open();
    await factstream(runArgs(jumbled, where));
    expect(await factstream(['export', ...flags(where)])).toBe(reference.facts);
  });

  test('resumes a run that was stopped, and then killed', async () => {
    const where = await open();
    // Long enough that the run can't end before the signals come. Neo4j is slow enough as it is.
    const args = [...runArgs(jumbled, where), ...(where.neo4j ? [] : ['--input', jumbled, ordered])];
    for (const signal of ['SIGINT', 'SIGKILL'] as const) {
      const { child, output, ended } = background(args);
      await until(async () => expect(output.stderr).toContain('Tensors'));
      const { revisions } = await status(where);
      await until(async () => expect((await status(where)).revisions).toBeGreaterThan(revisions));
      child.kill(signal);
      expect((await ended).code).toBe(signal === 'SIGINT' ? 1 : null);
    }
    await factstream(args);
    expect(await exported(where)).toBe(reference.facts);
    expect(await status(where)).toMatchObject({ deadLetters: 0, lag: 0, model: { epoch: 1 } });
  });

  test('follows its topic, answers readers meanwhile, and retracts and restores a fact', async () => {
    const where = await open();
    const { child, output, ended } = background([
      'run',
      '--follow',
      '--no-train',
      ...reference.model,
      ...flags(where),
    ]);
    await until(async () => expect(output.stderr).toContain('Tensors'));
    const [original, vandal, revert] = LINES.filter((line) => JSON.parse(line).title === 'Tove Noluster');
    const deletion = JSON.stringify({ ...JSON.parse(revert!), kind: 'delete', text: undefined });
    const birthplaces = [];
    for (const [i, stdin] of [original, vandal, revert, deletion].entries()) {
      await factstream(['ingest', '--input', '-', ...flags(where)], { stdin });
      await until(async () => expect((await status(where)).revisions).toBe(i + 1));
      birthplaces.push(parseFacts(await exported(where)).filter(({ property }) => property === 'P19'));
    }
    expect(birthplaces).toMatchObject([
      [{ value: { label: 'Yarrowby' } }],
      [{ value: { label: 'Aldermere' } }],
      [{ id: birthplaces[0]![0]!.id }],
      [],
    ]);
    expect(await statusOf(flags(where))).toMatchObject({ revisions: 4, facts: { active: 0 } });
    child.kill('SIGTERM');
    expect((await ended).code).toBe(0);
  });

  test('takes a page of 2 MiB, and refuses a larger one by its limit', async () => {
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
    expect(await status(where)).toMatchObject({ revisions: 1, pages: 1, deadLetters: 1 });
    expect(parseFacts(await exported(where)).length).toBeGreaterThan(2);
  });
}
