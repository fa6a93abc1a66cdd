import { ok } from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { RUN } from '../deployment.js';
import { smallDisk } from '../small-disk.js';
import { livesThrough } from './outages.js';

const ADVICE = /free some space/;
const MOMENTS = [
  'before append revisions',
  'inside write',
  'before write',
  'before append groups',
  'before commit revisions',
  'inside write',
];
/** Longer than three failed attempts at a page take. */
const FULL_MS = 4000;

/**
 * The data folder's disk fills at each moment in turn. The worker may wait or stop, but must say what to do. A kill
 * follows each recovery, since a torn log could hide the writes that come after it.
 */
async function fullDisk({ deployment, revisions }) {
  const { data } = deployment.settings;
  const disk = await smallDisk(data, 256);
  const args = [...RUN, '--input', deployment.file(revisions)];
  const start = () => deployment.start(args, { launcher: disk.launcher });
  let stops = 0;
  try {
    for (const moment of MOMENTS) {
      let worker = start();
      const { release } = await worker.reach(moment, { nth: 2 });
      disk.fill();
      release();
      await deployment.until(() => ADVICE.test(worker.log) || worker.end !== undefined);
      await Promise.race([sleep(FULL_MS), worker.ended]);
      ok(
        ADVICE.test(worker.log),
        `at "${moment}" it gave no advice: ${worker.log.trim().split('\n').at(-1)}`,
      );
      if (worker.end !== undefined) {
        stops++;
        const refused = start();
        await deployment.until(() => ADVICE.test(refused.log) || refused.end !== undefined);
        refused.signal('SIGKILL');
        await refused.ended;
        ok(ADVICE.test(refused.log), `a start on the full disk gave no advice: ${refused.log.trim()}`);
        worker = start();
      }
      const recovered = worker.reach('after commit revisions', { nth: 2 });
      disk.free();
      await recovered;
      await worker.kill();
    }
    await start().succeed();
    cpSync(disk.seen, data, { recursive: true });
  } finally {
    disk.close();
  }
  return {
    did: `filled ${MOMENTS.length} times: the worker waited ${MOMENTS.length - stops}, and stopped ${stops}`,
  };
}

export const FULL_DISKS = [
  { name: 'full-disk', run: fullDisk, embedded: true, pages: 200 },
  {
    name: 'full-server-disks',
    stopsServers: true,
    run: livesThrough(
      { server: 'neo4j', fail: 'refuseWrites', point: 'before write', downMs: FULL_MS },
      { server: 'kafka', fail: 'refuseWrites', point: 'before append groups' },
    ),
  },
];
