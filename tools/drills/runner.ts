import { ok } from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { difference, omit } from 'es-toolkit';
import pTimeout from 'p-timeout';
import { writeModelFolder } from '../../connectors/files/model-folder.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { Revision } from '../../schemas/revision.js';
import type { Settings } from '../../src/app/settings.js';
import { digest } from '../../src/core/identity.js';
import { ModelRegistry } from '../../src/train/models/registry.js';
import { Dice } from './dice.js';
import { complaints, measure, type Measured } from './checks.js';
import { Deployment, RUN } from './deployment.js';
import type { Drill, DrillSize } from './drill.js';
import { history } from './input.js';
import { ServerPool } from './server-pool.js';
import type { Servers } from './servers.js';

const STUCK = { milliseconds: 45 * 60_000, message: 'it took over 45 minutes' };

/** `did` is what the drill did, or why it failed. */
export type DrillResult = Partial<Record<'facts' | 'growthMb' | 'rssMb' | 'seconds', number>> & {
  result: 'passed' | 'FAILED';
  did: string;
};

/** Runs drills, and keeps in `out` each one's result, and the files of those that fail. */
export class Runner {
  readonly pool: ServerPool;
  readonly #undisturbed = new Map<string, Promise<Measured>>();

  constructor(
    private readonly out: string,
    private readonly plan: { seed: number; size: DrillSize; device: Settings['device'] },
  ) {
    this.pool = new ServerPool(out);
  }

  /** One that has passed in this folder, under this plan, is not run again. */
  result(drill: Drill): Promise<DrillResult> {
    const folder = this.#folderOf(drill.name, this.plan);
    const run = (servers?: Servers): Promise<DrillResult> => {
      const deployment = new Deployment(folder, this.plan.device, servers);
      return this.#run(drill, deployment).finally(() => deployment.close());
    };
    const failed = ({ message }: Error): DrillResult => ({
      result: 'FAILED',
      did: `${message} (see ${folder})`,
    });
    return remembered(folder, () => (drill.embedded ? run() : this.pool.use(drill, run))).catch(failed);
  }

  async #run({ run, pages, trains, mustFail = [] }: Drill, deployment: Deployment): Promise<DrillResult> {
    const { seed, size } = this.plan;
    const [started, dice] = [performance.now(), new Dice(1_000_003 * (seed + 1))];
    const given = history(pages ?? size.pages, dice);
    const running = run({ deployment, revisions: given, dice, size });
    const { revisions = given, did } = await pTimeout(running, STUCK);
    const seconds = Math.round((performance.now() - started) / 1000);
    const measured = await measure(deployment);
    const log = await deployment.wiring.log();
    const model = trains && (await new ModelRegistry(log).serving())?.files;
    const undisturbed = await this.#undisturbedRun(revisions, model);
    const found = await complaints(log, revisions, measured, undisturbed);
    const [unplanned, missed] = [
      Object.values(omit(found, mustFail)),
      difference(mustFail, Object.keys(found)),
    ];
    ok(unplanned.length === 0, unplanned.join('; '));
    ok(missed.length === 0, `these checks missed a planted fault: ${missed.join(', ')}`);
    const { facts, growthMb, rssMb } = measured;
    return { result: 'passed', facts: facts.length, growthMb, rssMb, seconds, did };
  }

  /** Always embedded, so the servers are also held to the other deployment's facts. */
  #undisturbedRun(revisions: Revision[], model?: ModelFiles): Promise<Measured> {
    const folder = this.#folderOf('undisturbed', [
      revisions,
      model && digest(Buffer.from(model.weights).toString('base64')),
      this.plan.device,
    ]);
    const run = async (): Promise<Measured> => {
      const deployment = new Deployment(folder, this.plan.device);
      const settings = model && { model: join(folder, 'model') };
      if (settings) writeModelFolder(settings.model, model);
      const worker = deployment.start([...RUN, '--input', deployment.file(revisions)], settings);
      await worker.succeed();
      return measure(deployment).finally(() => deployment.close());
    };
    const measured = this.#undisturbed.get(folder) ?? remembered(folder, run);
    this.#undisturbed.set(folder, measured);
    return measured;
  }

  #folderOf(name: string, key: unknown): string {
    return join(this.out, `${name}-${digest(JSON.stringify(key)).slice(0, 8)}`);
  }
}

/** Once `work` has succeeded, its result takes the place of the folder that it worked in. */
async function remembered<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const file = `${folder}.json`;
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(await work()));
  rmSync(folder, { recursive: true, force: true });
  return JSON.parse(readFileSync(file, 'utf8')) as T;
}
