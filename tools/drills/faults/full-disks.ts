import { ok } from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { RUN } from '../deployment.js';
import type { Disturbance, Drill } from '../drill.js';
import type { Point } from '../protocol.js';
import { smallDisk } from '../small-disk.js';
import type { Worker } from '../worker.js';
import { livesThrough } from './outages.js';

const ADVICE = /free some space/;
const MOMENTS: Point[] = [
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
const fullDisk: Disturbance = async ({ deployment, revisions }) => {
  const { data } = deployment.wiring;
  const disk = await smallDisk(data, 256);
  const args = [...RUN, '--input', deployment.file(revisions)];
  const start = (): Worker => deployment.start(args, { launcher: disk.launcher });
  async function advises(worker: Worker, when: string): Promise<void> {
    await deployment.until(() => ADVICE.test(worker.log) || worker.end !== undefined);
    ok(ADVICE.test(worker.log), `at "${when}" it gave no advice: ${worker.lastWords}`);
  }
  let stops = 0;
  try {
    for (const moment of MOMENTS) {
      let worker = start();
      const release = await worker.reach(moment, { nth: 2 });
      disk.fill();
      release();
      await advises(worker, moment);
      await Promise.race([sleep(FULL_MS), worker.ended]);
      if (worker.end !== undefined) {
        stops++;
        const refused = start();
        await advises(refused, 'a start on the full disk');
        refused.signal('SIGKILL');
        await refused.ended;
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
};

export const FULL_DISKS: Drill[] = [
  { name: 'full-disk', run: fullDisk, embedded: true, pages: 200 },
  livesThrough(
    'full-server-disks',
    { server: 'neo4j', fail: 'refuseWrites', point: 'before write', downMs: FULL_MS },
    { server: 'kafka', fail: 'refuseWrites', point: 'before append groups' },
  ),
];
