import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { throttle } from 'es-toolkit/function/throttle';
import PQueue from 'p-queue';
import type { z } from 'zod';
import { pack, unpack } from '../../../schemas/codec.js';
import type { ModelFiles } from '../../../schemas/model.js';
import { digest } from '../../core/identity.js';
import type { Logger } from '../../core/ports/logger.js';
import { PACKAGE } from '../package.js';
import { makeFolder } from '../../../connectors/files/folders.js';

const PROGRESS_MS = 60_000;

/**
 * Runs trials `jobs` at a time, and keeps each outcome in `folder` under a hash of its data, its settings, the
 * weights that it starts `from` and this version. So an evaluation that was stopped goes on from its last finished trial.
 */
export function resumableTrials<Trial, Outcome extends { seconds: number }>(
  run: (trial: Trial, onProgress: (share: number) => void) => Promise<Outcome>,
  schema: z.ZodType<Outcome>,
  folder: string,
  { jobs, from }: { jobs: number; from?: ModelFiles },
  logger: Logger,
): (name: string, trial: Trial) => Promise<Outcome> {
  makeFolder(folder, 'keep the results in');
  const queue = new PQueue({ concurrency: jobs });
  const origin = [PACKAGE.version, from?.spec.encoder, from && digest(from.weights)].join();
  let [asked, done] = [0, 0];
  return (name, trial) => {
    asked++;
    return queue.add(async () => {
      const path = join(folder, `${digest(origin + JSON.stringify(trial))}.json.gz`);
      const isKept = existsSync(path);
      if (!isKept) {
        const tell = throttle(
          (share: number) => logger.info(`${name}: ${Math.round(100 * share)}%`),
          PROGRESS_MS,
          { edges: ['trailing'] },
        );
        const outcome = await run({ ...trial, from }, tell).finally(tell.cancel);
        writeFileSync(`${path}.${process.pid}`, pack(outcome));
        renameSync(`${path}.${process.pid}`, path);
      }
      const outcome = unpack(schema, readFileSync(path));
      logger.info(
        `Trial ${++done} of ${asked} (${name}) ${isKept ? 'was done before' : `took ${outcome.seconds} s`}`,
      );
      return outcome;
    });
  };
}
