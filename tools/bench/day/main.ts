import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import FakeTimers from '@sinonjs/fake-timers';
import { program } from 'commander';
import { FollowStores } from '../../../connectors/embedded/follow-store.js';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import { numberWhere } from '../../../src/app/cli/options.js';
import { readScope } from '../../../src/app/scope.js';
import { Services } from '../../../src/app/services.js';
import { DEFAULT_COALESCE_SECONDS } from '../../../src/app/settings.js';
import { sitesOf } from '../../../src/app/sites.js';
import { at } from '../../../src/core/lists.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../../src/core/ports/knowledge-base.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { PageScope } from '../../../src/follow/scope.js';
import type { StreamEvent } from '../../../topologies/events.js';
import { follow } from '../../../topologies/follow.js';
import { StandIn, urlsOf } from '../../stand-in/index.js';
import { inScratch } from '../../workspace.js';
import { build } from './builder.js';
import { Editors } from './editors.js';
import { fallbacks, replyBytes, SEED } from './model-wiki.js';

const [BASE_LATENCY_MS, MS_A_MEGABYTE] = [150, 500];
const STARTED = Date.UTC(2026, 0, 1);

const options = program
  .description('Follows a simulated English Wikipedia on a virtual clock, and reports requests and lag.')
  .option('--seeded', 'give the cache of Wikidata a dump to start from', false)
  .option(
    '--hours <n>',
    'how long to follow',
    numberWhere('above 0', (hours) => hours > 0),
    24,
  )
  .parse()
  .opts<{ seeded: boolean; hours: number }>();

const clock = FakeTimers.install({
  now: STARTED,
  toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
});
syncBuiltinESMExports();

const standIn = new StandIn({ fallbacks, limits: { eventsPerTopic: 10_000 } });
let builderRequests = 0;
globalThis.fetch = (url, init) => {
  if (new Headers(init?.headers).get('user-agent')?.includes('builder@')) builderRequests++;
  const bytes = replyBytes(new URL(url instanceof Request ? url.url : url).searchParams);
  standIn.limits.latencyMs = BASE_LATENCY_MS + (MS_A_MEGABYTE * bytes) / 1e6;
  return standIn.fetch(url, init);
};

function servicesOf(contact: string): Services {
  const settings = { ...urlsOf('http://127.0.0.1'), contact };
  return new Services(sitesOf(settings), settings, SILENT);
}

const counts: Partial<Record<StreamEvent['type'], number>> = {};
let reported: Extract<StreamEvent, { type: 'following' }> | undefined;

const editors = await inScratch(async (folder) => {
  process.env.XDG_CACHE_HOME = folder;
  const [services, dump] = [servicesOf('day@example.org'), options.seeded ? SEED : EMPTY_KNOWLEDGE_BASE];
  const [log, stores] = [openSqliteLog(join(folder, 'log')), new FollowStores(join(folder, 'follow'))];
  const kb = services.knowledgeBase(folder, dump);
  const scope = new PageScope(await readScope({}), kb);
  follow(
    {
      log,
      kb,
      scope,
      wiki: services.wiki!,
      feeds: () => services.feeds(),
      storeOf: (source) => stores.of(source),
    },
    {
      setting: '',
      coalesceMs: DEFAULT_COALESCE_SECONDS * 1000,
      backfill: false,
      drain: false,
      prefetch: true,
    },
  ).subscribe((event) => {
    counts[event.type] = (counts[event.type] ?? 0) + 1;
    if (event.type === 'following') reported = event;
  });
  const editors = new Editors(standIn);
  void build(log, servicesOf('builder@example.org').knowledgeBase(folder, dump), (built) =>
    editors.noteBuilt(built),
  );

  for (let hour = 1; hour <= Math.ceil(options.hours); hour++) {
    while (Date.now() < STARTED + Math.min(hour, options.hours) * 3_600_000) {
      // Whatever can go on without the clock must do so before it moves.
      for (let i = 0; i < 3; i++) await setImmediate();
      clock.next();
    }
    console.error(`hour ${hour}: ${JSON.stringify(reported)}`);
  }
  return editors;
});

const lags = [...editors.lags, ...editors.waits()].sort((a, b) => a - b);
const seconds = (share: number): number => Math.round(at(lags, Math.floor(share * (lags.length - 1))) / 1000);
const { total: requests, violations, requests: byAction } = standIn.log;
const report = {
  ...options,
  edits: lags.length,
  editsBuilt: editors.lags.length,
  revisionsSent: counts.ingested,
  requests,
  builderRequests,
  requestsAnEdit: requests / lags.length,
  lagSeconds: {
    median: seconds(0.5),
    p99: seconds(0.99),
    max: seconds(1),
    reportedAtEnd: reported?.lagSeconds,
  },
  violations: violations.length,
  deadLetters: counts['dead-letter'] ?? 0,
  outages: counts.outage ?? 0,
  byAction,
};
console.log(JSON.stringify(report, undefined, 2));
process.exit(report.violations || report.deadLetters ? 1 : 0);
