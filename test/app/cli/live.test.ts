import { expect, onTestFinished, test, vi } from 'vitest';
import { nativeHome } from '../../../connectors/tensors/native-home.js';
import { StandIn } from '../../../tools/stand-in/index.js';
import { pageUrl } from '../../../src/parse/page-url.js';
import {
  attempt,
  demo,
  factstream,
  launch,
  linesOf,
  parseFacts,
  SAMPLE,
  statusOf,
} from '../../support/cli.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';
import { CONTACT } from '../../support/stand-in.js';

/** Wikimedia's rates are kept under a virtual clock elsewhere. Here they are ten times higher, to save time. */
const LIMITS = { perMinute: 2000, perSecond: 40, streamCutMs: 3000 };
const ENTITIES = linesOf(SAMPLE.wikidata)
  .slice(1, -1)
  .map((line) => JSON.parse(line.replace(/,$/, '')));
const EDITS = linesOf(SAMPLE.edits).map((line) => JSON.parse(line));
const FIRST = linesOf(SAMPLE.revisions)
  .map((line) => JSON.parse(line))
  .filter(({ pageId }, i) => i < 8 || EDITS.some((edit) => edit.pageId === pageId));
const until = (check: () => Promise<void> | void) => vi.waitFor(check, { timeout: 90_000, interval: 300 });

async function setUp() {
  // The sample's ids lie above Wikidata's, so that none is real. A Wikibase can't hold those.
  const entities = JSON.parse(JSON.stringify(ENTITIES).replaceAll('"Q900', '"Q1'));
  const standIn = new StandIn({ entities, limits: LIMITS });
  const { wiki, wikidata, events } = await standIn.listen();
  onTestFinished(() => standIn.close());
  const env = {
    XDG_CACHE_HOME: scratchFolder(),
    FACTSTREAM_NATIVE_HOME: nativeHome(),
    FACTSTREAM_CONTACT: CONTACT,
  };
  const model = ['--model', (await demo()).model];
  const sites = ['--wiki', wiki, '--wikidata', wikidata, '--requests-per-minute', '1900', ...model];
  return { standIn, entities, env, model, sites, events };
}

test('a live run through cuts, 429s, a restart and an outage of Wikidata ends with the facts of a file run', async () => {
  const { standIn, entities, env, model, sites, events } = await setUp();
  const { wiki, stream, faults, log } = standIn;
  const revisions = [...FIRST, ...EDITS].map((revision) => ({
    ...revision,
    source: 'enwiki',
    url: pageUrl('https://en.wikipedia.org/wiki/$1', revision.title),
  }));
  const filed = ['--data', scratchFolder()];
  const [input, dump] = [revisions, entities].map((records) =>
    scratchFile('in.jsonl', records.map((record: object) => JSON.stringify(record)).join('\n')),
  );
  await factstream(['run', '--input', input!, '--wikidata', dump!, '--no-train', ...model, ...filed]);
  const expected = await factstream(['export', ...filed]);
  expect(parseFacts(expected).length).toBeGreaterThan(40);

  const where = ['--data', scratchFolder()];
  const args = [
    'run',
    ...sites,
    '--events',
    events,
    '--backfill',
    '--coalesce-seconds',
    '0',
    '--no-train',
    '--strict',
    ...where,
  ];
  function start() {
    const started = launch(args, { env });
    onTestFinished(() => void started.child.kill('SIGKILL'));
    return started;
  }
  const play = ({ kind, title, ...revision }: (typeof revisions)[number], silent = false) =>
    kind === 'delete' ? wiki.delete(title) : wiki.edit({ ...revision, title, silent });

  for (const revision of FIRST.slice(0, 4)) play(revision, true);
  faults.next('wiki', 429, { when: ({ revids }) => revids !== undefined });
  faults.always('wikidata', 'drop', { when: ({ action }) => action === 'wbgetentities' });
  const first = start();
  await until(() => expect(first.output.stderr).toContain('Cannot reach'));
  stream.cut({ after: 2 });
  for (const revision of FIRST.slice(4)) play(revision);
  stream.canary();
  faults.restore();
  faults.next('events', 429);
  await until(async () => expect((await statusOf(where)).pages).toBe(FIRST.length));
  expect(first.output.stderr).toContain('answered 429');
  first.child.kill('SIGKILL');
  await first.ended;

  for (const revision of EDITS.slice(0, -1)) play(revision);
  faults.next('wikidata', 429);
  const second = start();
  await until(() => expect(second.output.stderr).toContain('Following enwiki'));
  stream.drop();
  play(EDITS.at(-1));
  await until(async () => expect(await factstream(['export', ...where])).toBe(expected));
  // The one deleted page is still to be confirmed with the wiki.
  expect(await statusOf(where)).toMatchObject({ deadLetters: 0, wikis: [{ source: 'enwiki', loading: 1 }] });

  const fact = parseFacts(expected).find(
    ({ wikidata, property }) => wikidata === 'known' && property === 'P19',
  )!;
  standIn.wikidata.edit({ ...standIn.wikidata.get(fact.subject.id), claims: {} });
  await until(async () =>
    expect(
      parseFacts(await factstream(['export', ...where])).find(({ id }) => id === fact.id)?.wikidata,
    ).toBe('missing'),
  );
  second.child.kill('SIGTERM');
  expect([(await second.ended).code, log.violations]).toEqual([0, []]);
});

test('extract --page prints a live page’s facts, of the properties asked for', async () => {
  const { standIn, env, sites } = await setUp();
  const [{ title, text }] = FIRST;
  standIn.wiki.edit({ title, text });
  standIn.wiki.edit({ title: 'Short', text: `#REDIRECT [[${title}]]` });
  const facts = parseFacts(
    await factstream(['extract', '--page', 'short', '--property', 'p19', ...sites], { env }),
  );
  expect(facts).toMatchObject([
    {
      subject: { label: title },
      value: { id: expect.stringMatching(/^Q1/), label: 'Harrowmere' },
      evidence: [{ source: 'enwiki', title }],
    },
  ]);
  expect(await attempt(['extract', '--page', 'Nobody', ...sites], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('enwiki has no page "Nobody"'),
  });
});
