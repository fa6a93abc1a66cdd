import { setTimeout as sleep } from 'node:timers/promises';

const DOWN_MINUTES = 5;

const waitsOf = (worker) => worker.log.match(/trying again in/g)?.length ?? 0;

/**
 * One worker must live through all of `outages`. Each has the `server` fail while the worker is at `point`, stay down
 * for `downMs` once the worker has noticed, and start again.
 */
export const livesThrough =
  (...outages) =>
  async ({ deployment, revisions }) => {
    const { servers } = deployment;
    await deployment.ingest(revisions);
    const worker = deployment.join('build', '--drain');
    let held = worker.reach(outages[0].point, { nth: 4 });
    for (const [i, { server, fail, downMs = 0 }] of outages.entries()) {
      const [{ release }, waits] = [await held, waitsOf(worker)];
      await servers[fail](server);
      release();
      await deployment.until(() => waitsOf(worker) > waits, [worker]);
      await sleep(downMs);
      await servers.kill(server);
      const recovered = worker.reach('after commit revisions');
      await servers.start(server);
      const next = outages[i + 1];
      held = next && recovered.then(() => worker.reach(next.point, { nth: 2 }));
      (await recovered).release();
    }
    await worker.succeed();
    return { did: `one worker lived through it, with ${waitsOf(worker)} waits` };
  };

export const OUTAGES = [
  {
    name: 'neo4j-down',
    run: livesThrough({
      server: 'neo4j',
      fail: 'kill',
      point: 'inside write',
      downMs: DOWN_MINUTES * 60_000,
    }),
  },
  { name: 'neo4j-restart', run: livesThrough({ server: 'neo4j', fail: 'stop', point: 'inside write' }) },
  {
    name: 'kafka-restart',
    run: livesThrough(
      { server: 'kafka', fail: 'kill', point: 'before commit revisions' },
      { server: 'kafka', fail: 'stop', point: 'before append page-facts' },
    ),
  },
].map((drill) => ({ ...drill, stopsServers: true }));
