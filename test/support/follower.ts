import { join } from 'node:path';
import type { Subscription } from 'rxjs';
import { expect, onTestFinished } from 'vitest';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import type { Revision } from '../../schemas/revision.js';
import type { Settings } from '../../src/app/settings.js';
import { compareVersions, isRemoval } from '../../src/core/version.js';
import type { ScopeRules } from '../../src/follow/scope.js';
import { versionOf } from '../../src/graph/page-steps.js';
import { parseRevision } from '../../src/parse/revision.js';
import type { StreamEvent } from '../../topologies/events.js';
import { follow, type FollowSettings } from '../../topologies/follow.js';
import { admission } from './following.js';
import { itemJson, virtualSites } from './stand-in.js';

const ENTITIES = [
  itemJson('Q1', 'Runa Holm', { P31: ['Q11'] }),
  itemJson('Q2', 'Lunsby', { P31: ['Q12'] }),
  itemJson('Q10', 'Person'),
  itemJson('Q11', 'Keeper', { P279: ['Q10'] }),
  itemJson('Q12', 'Town', { P279: ['Q12'] }),
];

/** A follower of the stand-in, on a virtual clock. */
export function setUp(limits = {}, siteSettings: Settings = {}) {
  const sites = virtualSites({ entities: ENTITIES, limits });
  const topics = openSqliteLog(join(sites.folder, 'log'));
  const events: StreamEvent[] = [];
  const builders = { lag: 0 };
  let running: Subscription | undefined;
  onTestFinished(async () => {
    running?.unsubscribe();
    await topics.close();
    expect(sites.standIn.log.violations).toEqual([]);
  });

  function open(rules: Partial<ScopeRules> = {}, settings: Partial<FollowSettings> = {}) {
    const { services, wiki, kb } = sites.connect(siteSettings);
    const log = { ...topics, progress: async () => ({ consumed: 0, ...builders }) };
    const ports = { log, wiki, feeds: () => services.feeds(), ...admission(rules, kb, sites.folder) };
    const defaults = {
      setting: JSON.stringify(rules),
      coalesceMs: 15_000,
      backfill: false,
      drain: false,
      prefetch: true,
    };
    return follow(ports, { ...defaults, ...settings });
  }
  const stop = () => running?.unsubscribe();
  async function start(...given: Parameters<typeof open>) {
    stop();
    running = open(...given).subscribe((event) => events.push(event));
    await sites.pass(5);
  }
  async function sent() {
    const revisions: Revision[] = [];
    for await (const { value } of topics.read('revisions')) revisions.push(parseRevision(value.toString()));
    return revisions;
  }
  /** What a graph would hold: the text of each page whose newest version is no removal. */
  async function held() {
    const inOrder = (await sent()).sort((a, b) => compareVersions(versionOf(a), versionOf(b)));
    const newest = [...new Map(inOrder.map((revision) => [revision.pageId, revision])).values()];
    return Object.fromEntries(
      newest.filter((revision) => !isRemoval(revision)).map(({ title, text }) => [title, text]),
    );
  }
  const kinds = async () => (await sent()).map(({ kind, revisionId }) => `${kind} ${revisionId}`);
  return { ...sites, ...sites.standIn, events, builders, open, start, stop, sent, held, kinds };
}
