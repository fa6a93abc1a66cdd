import { syncBuiltinESMExports } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import FakeTimers from '@sinonjs/fake-timers';
import { onTestFinished, vi } from 'vitest';
import { StandIn, urlsOf, type StandInOptions } from '../../tools/stand-in/index.js';
import { Services } from '../../src/app/services.js';
import type { Settings } from '../../src/app/settings.js';
import { sitesOf } from '../../src/app/sites.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { scratchFolder } from './scratch.js';

export const CONTACT = 'tests@example.org';

export const claim = (id: string, rank = 'normal') => ({
  mainsnak: { snaktype: 'value', datavalue: { type: 'wikibase-entityid', value: { id } } },
  rank,
});

export function itemJson(id: string, title: string, claims: Record<string, string[]> = {}, more = {}) {
  return {
    type: 'item',
    id,
    labels: { en: { language: 'en', value: title } },
    sitelinks: { enwiki: { site: 'enwiki', title } },
    claims: Object.fromEntries(
      Object.entries(claims).map(([property, ids]) => [property, ids.map((id) => claim(id))]),
    ),
    ...more,
  };
}

/** The stand-in with its real limits, in place of `fetch`, on a clock that moves only while the test waits. */
export function virtualSites(options: StandInOptions = {}) {
  const clock = FakeTimers.install({
    now: Date.UTC(2026, 0, 1),
    toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
  });
  syncBuiltinESMExports();
  const [standIn, folder] = [new StandIn(options), scratchFolder()];
  vi.stubGlobal('fetch', standIn.fetch).stubEnv('XDG_CACHE_HOME', folder);
  onTestFinished(() => {
    clock.uninstall();
    syncBuiltinESMExports();
    vi.unstubAllGlobals().unstubAllEnvs();
  });

  /** Runs the clock from timer to timer until `work` settles. */
  async function settled<T>(work: Promise<T>) {
    let done = false;
    work.finally(() => (done = true)).catch(() => {});
    for (;;) {
      for (let i = 0; i < 3; i++) await setImmediate();
      if (done) return work;
      clock.next();
    }
  }

  const warnings: string[] = [];
  function connect(more: Settings = {}, seed = EMPTY_KNOWLEDGE_BASE) {
    const settings = { ...urlsOf('http://127.0.0.1'), contact: CONTACT, ...more };
    const services = new Services(sitesOf(settings), settings, {
      ...SILENT,
      warn: (line) => warnings.push(line),
    });
    const kb = services.knowledgeBase(folder, seed);
    onTestFinished(async () => {
      services.close();
      await kb.close();
    });
    return { services, wiki: services.wiki!, kb };
  }

  const pass = (seconds: number) => settled(new Promise((resolve) => setTimeout(resolve, seconds * 1000)));
  return {
    standIn,
    folder,
    connect,
    settled,
    pass,
    warnings,
    jump: (ms: number) => clock.setSystemTime(Date.now() + ms),
  };
}
