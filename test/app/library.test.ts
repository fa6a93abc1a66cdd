import { fork } from 'node:child_process';
import { firstValueFrom, from, lastValueFrom, take, toArray } from 'rxjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { companies } from '../../examples/plugins/companies.js';
import { subtitles } from '../../examples/plugins/subtitles.js';
import { suppliers } from '../../examples/plugins/suppliers.js';
import {
  BadMessageError,
  createExtractor,
  extract,
  extractFacts,
  openGraph,
  OutageError,
  registerParser,
  run,
  UsageError,
  type Fact,
} from '../../src/app/index.js';
import { exported } from '../connectors/graph/writes.js';
import { scratchFolder } from '../support/scratch.js';

vi.mock('node:child_process', { spy: true });

const BASED = 'Halm AB is based in Lunsby.';
const options = () => ({ data: scratchFolder(), device: 'wasm' as const, train: false });
const page = (day: number, text: string, format = 'text') => ({
  source: 'mine',
  pageId: 1,
  timestamp: `2024-01-0${day}`,
  format,
  text,
});
const wordsOf = (text: string, { evidence }: Fact) =>
  evidence[0].spans?.map(({ role, start, end }) => [role, text.slice(start, end)]);

async function opened(where) {
  const graph = await openGraph(where);
  onTestFinished(() => graph.close());
  return graph;
}

test('a held extractor reads strings and revisions in the same processes, until it is closed', async () => {
  vi.mocked(fork).mockClear();
  const extractor = await createExtractor(options());
  onTestFinished(() => extractor.close());
  const text = '\r\n\r\n  Halm\u00A0AB  is based[1] in Luns-\r\nby.';
  const fact = (await extractor.extract(text)).find(({ property }) => property === 'P159')!;
  expect(fact).toMatchObject({ subject: { label: 'Halm AB' }, value: { label: 'Lunsby' } });
  expect(wordsOf(text, fact)).toEqual([
    ['subject', 'Halm\u00A0AB'],
    ['value', 'Luns-\r\nby'],
  ]);

  const [linked] = await extractor.extract(page(1, 'Halm AB is based in [[Lunsby]].', 'wikitext'));
  expect(linked.evidence[0]).not.toHaveProperty('spans');
  await expect(extractor.extract(page(1, BASED, 'pdf'))).rejects.toThrow(BadMessageError);
  expect(await extractor.extract('')).toEqual([]);

  const forked = fork.mock.calls.length;
  const bought = 'Nordvik Group acquired Halm AB last year.';
  const qualifiersOf = async (given) =>
    (await extractor.extract(given)).find(({ property }) => property === 'P127')!.qualifiers;
  expect(await qualifiersOf(page(1, bought))).toMatchObject([{ value: { time: '+2023-00-00T00:00:00Z' } }]);
  expect(await qualifiersOf(bought)).toEqual([]);
  expect([forked > 0, fork.mock.calls.length]).toEqual([true, forked]);

  await extractor.close();
  await expect(extractor.extract(BASED)).rejects.toThrow(UsageError);
});

test('extractFacts keeps the order of its source, and gives a revision back as it came', async () => {
  const slowFirst = {
    extract: ({ text }) =>
      new Promise<Fact[]>((resolve) => setTimeout(resolve, text === 'slow' ? 20 : 0, [])),
  };
  const revision = page(1, 'quick');
  const [first, second] = await lastValueFrom(
    from(['slow', revision]).pipe(extractFacts(slowFirst), toArray()),
  );
  expect(first).toMatchObject({ revision: { format: 'text', text: 'slow' }, facts: [] });
  expect(second.revision).toBe(revision);
});

describe('run', () => {
  test("pulls a program's source, feeds its sink through an outage, and can be subscribed to", async () => {
    const where = options();
    const graph = await opened(where);
    const [first, all] = [
      firstValueFrom(graph.changes({ since: '1h', property: ['P159'] })),
      lastValueFrom(graph.changes().pipe(toArray())),
    ];
    const moved = `It rained.\n\n${BASED}`;
    async function* revisions() {
      yield page(1, BASED);
      await first;
      yield { ...page(2, BASED), source: '' };
      yield page(3, moved);
    }
    const sink = vi.fn().mockRejectedValueOnce(new OutageError('The sink is down'));
    const status = await run({ ...where, revisions: revisions(), sink });
    expect(status).toMatchObject({ revisions: 2, deadLetters: 1 });

    const facts = await exported(graph);
    expect(sink.mock.calls[1]).toEqual(sink.mock.calls[0]);
    expect(sink.mock.lastCall![0].at(-1).facts).toEqual(facts);
    const fact = facts.find(({ property }) => property === 'P159')!;
    expect(wordsOf(moved, fact)).toEqual([
      ['subject', 'Halm AB'],
      ['value', 'Lunsby'],
    ]);
    expect(await first).toMatchObject({ change: 'added', fact: { id: fact.id } });
    await lastValueFrom(graph.changes({ since: new Date(0) }).pipe(take(facts.length)));
    await graph.close();
    expect((await all).map(({ fact }) => fact.id)).toContain(fact.id);
  });

  test("uses a program's parser, knowledge base and extractor, as extract does", async () => {
    registerParser('SRT', subtitles);
    expect(() => registerParser('srt', subtitles)).toThrow(UsageError);
    const where = { ...options(), knowledgeBase: companies, relationExtractor: suppliers };
    const revision = page(1, '1\n00:00:01,000 --> 00:00:04,000\nHalm AB supplies Nordvik Shipping.\n', 'srt');
    await run({ ...where, revisions: [revision] });

    const facts = await exported(await opened(where));
    const fact = facts.find(({ property }) => property === 'supplies')!;
    expect(fact).toMatchObject({ subject: { id: 'crm:17' }, value: { id: 'crm:42' } });
    expect(wordsOf(revision.text, fact)).toEqual([
      ['subject', 'Halm AB'],
      ['value', 'Nordvik Shipping'],
    ]);
    expect(await extract([revision], where)).toEqual(facts);
  });
});
