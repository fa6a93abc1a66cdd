import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeModelFolder } from '../../dist/connectors/files/model-folder.js';
import { digest } from '../../dist/src/core/identity.js';
import { ModelRegistry } from '../../dist/src/train/models/registry.js';
import { seededRandom } from '../sample/random.js';
import { complaints, measure } from './checks.js';
import { Deployment, RUN } from './deployment.js';
import { history } from './input.js';
import { ServerPool } from './server-pool.js';

/** A drill that takes this long is stuck. */
const MOST_MINUTES = 45;

/** Runs drills, and keeps in `out` each one's result, and the files of those that fail. */
export class Runner {
  #pool;
  #undisturbed = new Map();

  constructor({ out, seed, size, device }) {
    Object.assign(this, { out, seed, size, device });
    this.#pool = new ServerPool(out, process.env);
  }

  /** One that has passed in this folder, with this seed and size, is not run again. */
  async result(drill) {
    const name = `${drill.name}-${digest(JSON.stringify([this.seed, this.size, this.device])).slice(0, 8)}`;
    const [folder, file] = [join(this.out, name), join(this.out, `${name}.json`)];
    if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
    const run = (servers) => this.#run(drill, new Deployment({ folder, servers, device: this.device }));
    try {
      const result = await (drill.embedded ? run() : this.#pool.use(drill, run));
      writeFileSync(file, JSON.stringify(result));
      rmSync(folder, { recursive: true });
      return result;
    } catch (error) {
      return { drill: drill.name, result: 'FAILED', failure: `${error.message} (see ${folder})` };
    }
  }

  close() {
    return this.#pool.close();
  }

  async #run(drill, deployment) {
    const started = performance.now();
    const random = seededRandom(1_000_003 * (this.seed + 1));
    const given = history(drill.pages ?? this.size.pages, random);
    const stuck = sleep(MOST_MINUTES * 60_000, undefined, { ref: false }).then(() => {
      throw new Error(`it took over ${MOST_MINUTES} minutes`);
    });
    try {
      const { revisions = given, did } = await Promise.race([
        drill.run({ deployment, revisions: given, random, size: this.size }),
        stuck,
      ]);
      const seconds = Math.round((performance.now() - started) / 1000);
      const measured = await measure(deployment);
      const undisturbed = await this.#undisturbedRun(
        revisions,
        drill.trains && (await servingModel(deployment)),
      );
      const found = await complaints(deployment, revisions, measured, undisturbed);
      const { mustFail = [] } = drill;
      const failures = [
        ...Object.keys(found).flatMap((check) => (mustFail.includes(check) ? [] : found[check])),
        ...mustFail.flatMap((check) => (found[check] ? [] : `the check "${check}" missed a planted fault`)),
      ];
      if (failures.length) throw new Error(failures.join('; '));
      const { facts, growthMb, rssMb } = measured;
      return { drill: drill.name, result: 'passed', facts: facts.length, growthMb, rssMb, seconds, did };
    } finally {
      await deployment.close();
    }
  }

  /** Always embedded, so the servers are also held to the other deployment's facts. */
  #undisturbedRun(revisions, model) {
    const name = `undisturbed-${digest(JSON.stringify([revisions, model, this.device])).slice(0, 8)}`;
    const [folder, file] = [join(this.out, name), join(this.out, `${name}.json`)];
    const run = async () => {
      if (existsSync(file) && !model) return JSON.parse(readFileSync(file, 'utf8'));
      const deployment = new Deployment({ folder, device: this.device });
      try {
        const args = [...RUN, '--input', deployment.file(revisions)];
        await deployment.start(args, model ? { model } : {}).succeed();
        const measured = await measure(deployment);
        writeFileSync(file, JSON.stringify(measured));
        return measured;
      } finally {
        await deployment.close();
        rmSync(folder, { recursive: true });
      }
    };
    if (!this.#undisturbed.has(name)) this.#undisturbed.set(name, run());
    return this.#undisturbed.get(name);
  }
}

async function servingModel(deployment) {
  const folder = join(deployment.folder, 'model');
  writeModelFolder(folder, (await new ModelRegistry(await deployment.log()).serving()).files);
  return folder;
}
