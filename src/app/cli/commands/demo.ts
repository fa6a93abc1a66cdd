import { existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { UsageError } from '../../../core/ports/errors.js';
import { action } from '../action.js';
import { packaged } from '../../package.js';
import { openRun, type RunSettings } from '../../streams.js';
import { tour } from '../tour.js';
import { print } from '../terminal.js';
import { watch } from '../watch.js';
import { withWiring } from '../../wiring.js';

/** The sample is small and regular, so a short round learns it. */
const STEPS = 150;

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('stream a small invented sample wiki, train on it, and show what comes out')
    .action(
      action(async ({ command, options: { device, ...options }, terminal }) => {
        const data = command.getOptionValueSourceWithGlobals('data') === 'cli' ? options.data : undefined;
        if (data && existsSync(data) && readdirSync(data).length)
          throw new UsageError(`demo needs an empty --data folder, and ${data} is not`);
        const sample = packaged('sample');
        // Never the user's servers or working folder: invented facts must not reach a real graph.
        const settings = {
          data: data ?? mkdtempSync(join(tmpdir(), 'factstream-sample-')),
          wikidata: join(sample, 'wikidata.json'),
          device,
          model: 'none',
        };
        terminal.logger.info('Streaming the sample wiki, whose people and places are all invented');
        const stream = (file: string, run: RunSettings): Promise<number> =>
          withWiring(settings, terminal.logger, async (wiring) =>
            watch(await openRun(wiring, { ...run, input: [join(sample, file)] }), terminal, {
              endless: false,
            }),
          );
        if (await stream('revisions.jsonl', { steps: STEPS })) return 1;
        terminal.logger.info('Streaming its later edits, with a deletion, a vandal and a revert');
        if (await stream('edits.jsonl', { train: false })) return 1;
        await print(await withWiring(settings, terminal.logger, tour));
        return 0;
      }),
    );
}
