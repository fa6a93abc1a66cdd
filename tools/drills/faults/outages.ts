import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerName } from '../../servers/index.js';
import type { Drill } from '../drill.js';
import type { Point } from '../protocol.js';

/** The server fails while the worker is at `point`, stays down for `downMs` once that is noticed, and starts again. */
interface Outage {
  server: ServerName;
  fail: 'kill' | 'stop' | 'refuseWrites';
  point: Point;
  downMs?: number;
}

/** One worker must live through all of the outages. */
export const livesThrough = (name: string, ...outages: Outage[]): Drill => ({
  name,
  stopsServers: true,
  async run({ deployment, revisions }) {
    const { servers } = deployment;
    await deployment.ingest(revisions);
    const worker = deployment.join('build', '--drain');
    const waits = (): number => worker.log.match(/trying again in/g)?.length ?? 0;
    for (const [i, { server, fail, point, downMs = 0 }] of outages.entries()) {
      const [release, before] = [await worker.reach(point, { nth: i ? 2 : 4 }), waits()];
      await servers[fail](server);
      release();
      await deployment.until(() => waits() > before, [worker]);
      await sleep(downMs);
      await servers.kill(server);
      const [releaseRecovered] = await Promise.all([
        worker.reach('after commit revisions'),
        servers.start(server),
      ]);
      releaseRecovered();
    }
    await worker.succeed();
    return { did: `one worker lived through it, with ${waits()} waits` };
  },
});

export const OUTAGES = [
  livesThrough('neo4j-down', { server: 'neo4j', fail: 'kill', point: 'inside write', downMs: 5 * 60_000 }),
  livesThrough('neo4j-restart', { server: 'neo4j', fail: 'stop', point: 'inside write' }),
  livesThrough(
    'kafka-restart',
    { server: 'kafka', fail: 'kill', point: 'before commit revisions' },
    { server: 'kafka', fail: 'stop', point: 'before append page-facts' },
  ),
];
