/**
 * Follows a simulated English Wikipedia on a virtual clock, and reports requests and lag. The follower, gateway,
 * cache, log and linker are the product's. The servers are the stand-in, and extraction is a fixed wait.
 *
 *   npm run build && node scripts/bench/day.js [--seeded] [--hours 24]
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import FakeTimers from '@sinonjs/fake-timers';
import { concatMap, defer, ignoreElements, merge, tap, timer } from 'rxjs';
import { FollowStores } from '../../dist/connectors/embedded/follow-store.js';
import { openSqliteLog } from '../../dist/connectors/embedded/sqlite-log.js';
import { readScope } from '../../dist/src/app/scope.js';
import { Services } from '../../dist/src/app/services.js';
import { DEFAULT_COALESCE_SECONDS } from '../../dist/src/app/settings.js';
import { sitesOf } from '../../dist/src/app/sites.js';
import { TITLE } from '../../dist/src/core/document.js';
import { PageScope } from '../../dist/src/follow/scope.js';
import { en } from '../../dist/src/lang/en/index.js';
import { clustersOf } from '../../dist/src/link/clusters.js';
import { link } from '../../dist/src/link/things.js';
import { groupsOf, parsePage } from '../../dist/src/graph/page-steps.js';
import { Random } from '../../dist/src/core/random.js';

import { BUILDERS } from '../../dist/src/core/ports/log.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../dist/src/core/ports/knowledge-base.js';
import { SILENT } from '../../dist/src/core/ports/logger.js';
import { parseRevision } from '../../dist/src/parse/revision.js';
import { follow } from '../../dist/topologies/follow.js';
import { consume } from '../../dist/topologies/operators/consume.js';
import { createStandIn, urlsOf } from '../stand-in/index.js';
import { articleIn, fallbacks, itemOf, MODEL, seed, subjects, textOf } from './model-wiki.js';

const EDITS_A_SECOND = 2;
/** A third of the edits return to a page that was edited some minutes before. */
const [RETURNING_SHARE, RETURN_SECONDS] = [1 / 3, 600];
const ITEM_EDITS_A_SECOND = 1;
const EXTRACTION_MS = 200;
/** The builder links one page in this many, which shows whether the follower has left it any request to make. */
const LINKED_ONE_IN = 20;
const [BASE_LATENCY_MS, MS_A_MEGABYTE] = [150, 500];

const { values: options } = parseArgs({
  options: { seeded: { type: 'boolean', default: false }, hours: { type: 'string', default: '24' } },
});
const folder = mkdtempSync(join(tmpdir(), 'factstream-day-'));
process.env.XDG_CACHE_HOME = folder;
const started = Date.UTC(2026, 0, 1);
const clock = FakeTimers.install({
  now: started,
  toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
});
syncBuiltinESMExports();

const standIn = createStandIn({ fallbacks, limits: { eventsPerTopic: 10_000 } });
/** The model's pages and items are small, so a reply takes as long as real ones of their number would. */
function bytesOf(query) {
  const values = (name) => query.get(name)?.split('|') ?? [];
  if (!values('props').includes('claims')) return values('revids').length * MODEL.pageBytes;
  return (values('ids').length + values('titles').filter(articleIn).length) * MODEL.itemBytes;
}
let builderRequests = 0;
globalThis.fetch = (url, init) => {
  if (init.headers['User-Agent'].includes('builder@')) builderRequests++;
  standIn.limits.latencyMs = BASE_LATENCY_MS + (MS_A_MEGABYTE * bytesOf(new URL(url).searchParams)) / 1e6;
  return standIn.fetch(url, init);
};

const random = new Random(1);
const exponential = (mean) => -mean * Math.log(1 - random.next());
const anyArticle = () => Math.ceil(random.next() * MODEL.articles);
const [edited, unbuilt, lags] = [[], new Map(), []];
function edit() {
  const returning =
    random.chance(RETURNING_SHARE) && edited.at(-1 - exponential(RETURN_SECONDS * EDITS_A_SECOND));
  const number = returning || anyArticle();
  subjects.add(number);
  const revision = 2 * MODEL.articles + edited.push(number);
  standIn.wiki.edit({ title: `Page ${number}`, text: () => textOf(number, revision), revisionId: revision });
  unbuilt.set(number, [...(unbuilt.get(number) ?? []), { revision, at: Date.now() }]);
}
function atRandom(rate, act) {
  setTimeout(() => (act(), atRandom(rate, act)), exponential(1000 / rate));
}
function noteBuilt({ pageId, revisionId }) {
  const edits = unbuilt.get(Number(pageId)) ?? [];
  const later = edits.filter(({ revision }) => revision > Number(revisionId));
  lags.push(...edits.filter((held) => !later.includes(held)).map(({ at }) => Date.now() - at));
  if (later.length) unbuilt.set(Number(pageId), later);
  else unbuilt.delete(Number(pageId));
}

/** The model's pages are all links, so those and the title are what the encoder would find. */
async function linkAndLabel(revision, kb) {
  const { page, prose } = parsePage(revision);
  const mentionOf = (sentence, { start, end, id, title }) => ({
    sentence,
    start,
    end,
    text: title,
    kind: 'other',
    kinds: {},
    link: { id, title },
  });
  const mentions = [
    mentionOf(TITLE, { start: 0, end: page.title.length, id: prose.subject, title: page.title }),
    ...prose.sentences.flatMap(({ links }, sentence) => links.map((one) => mentionOf(sentence, one))),
  ];
  const encoded = { page, prose, mentions, clusters: clustersOf(mentions, en), candidates: [] };
  return groupsOf(await link(encoded, kb, en), kb);
}

const settings = { ...urlsOf('http://127.0.0.1'), contact: 'day@example.org' };
const services = new Services(sitesOf(settings), settings, SILENT);
const dump = options.seeded ? seed(EMPTY_KNOWLEDGE_BASE) : EMPTY_KNOWLEDGE_BASE;
const kb = services.knowledgeBase(folder, dump);
const [log, stores] = [openSqliteLog(join(folder, 'log')), new FollowStores(join(folder, 'follow'))];
const ports = {
  log,
  kb,
  wiki: services.wiki,
  scope: new PageScope(await readScope({}), kb),
  feeds: () => services.feeds(),
  storeOf: (source) => stores.of(source),
};
const builder = new Services(sitesOf(settings), { ...settings, contact: 'builder@example.org' }, SILENT);
const builderBase = builder.knowledgeBase(folder, dump);
const building = consume(
  { log, checkpoints: { get: () => 0, set() {} } },
  {
    topic: 'revisions',
    group: BUILDERS,
    upstreamEnded: () => false,
    handle({ value, offset }) {
      const revision = parseRevision(value.toString());
      return defer(async () => offset % LINKED_ONE_IN || linkAndLabel(revision, builderBase)).pipe(
        concatMap(() => timer(EXTRACTION_MS)),
        tap(() => noteBuilt(revision)),
        ignoreElements(),
      );
    },
  },
);
const [counts, reported] = [{}, []];
merge(
  follow(ports, { setting: '', coalesceMs: DEFAULT_COALESCE_SECONDS * 1000, prefetch: true }),
  building,
).subscribe((event) => {
  counts[event.type] = (counts[event.type] ?? 0) + 1;
  if (event.type === 'following') reported.push(event);
});
atRandom(EDITS_A_SECOND, edit);
atRandom(ITEM_EDITS_A_SECOND, () => standIn.wikidata.edit(itemOf(anyArticle())));

for (let hour = 1; hour <= Math.ceil(options.hours); hour++) {
  while (Date.now() < started + Math.min(hour, options.hours) * 3_600_000) {
    // Whatever can go on without the clock must do so before it moves.
    for (let i = 0; i < 3; i++) await setImmediate();
    clock.next();
  }
  console.error(`hour ${hour}: ${JSON.stringify(reported.at(-1))}`);
}

const waiting = [...unbuilt.values()].flat().map(({ at }) => Date.now() - at);
const sorted = [...lags, ...waiting].sort((a, b) => a - b);
const seconds = (share) => Math.round(sorted[Math.floor(share * (sorted.length - 1))] / 1000);
const report = {
  ...options,
  edits: edited.length,
  editsBuilt: lags.length,
  editsWaiting: waiting.length,
  revisionsSent: counts.ingested,
  requests: standIn.log.total,
  builderRequests,
  requestsAnEdit: standIn.log.total / edited.length,
  requestsAnEditBuilt: standIn.log.total / lags.length,
  lagSeconds: {
    median: seconds(0.5),
    p99: seconds(0.99),
    max: seconds(1),
    reportedAtEnd: reported.at(-1).lagSeconds,
  },
  violations: standIn.log.violations.length,
  deadLetters: counts['dead-letter'] ?? 0,
  outages: counts.outage ?? 0,
  byAction: standIn.log.requests,
};
console.log(JSON.stringify(report, undefined, 2));
rmSync(folder, { recursive: true });
process.exit(report.violations || report.deadLetters ? 1 : 0);
