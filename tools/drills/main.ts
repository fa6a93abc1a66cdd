import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Argument, Command } from 'commander';
import { noop } from 'es-toolkit';
import PQueue from 'p-queue';
import { wholeNumber } from '../../src/app/cli/options.js';
import { table } from '../../src/app/format.js';
import type { Settings } from '../../src/app/settings.js';
import { SIZES } from './drill.js';
import { CONTROL } from './faults/control.js';
import { FULL_DISKS } from './faults/full-disks.js';
import { KILLS } from './faults/kills.js';
import { MODELS } from './faults/models.js';
import { OUTAGES } from './faults/outages.js';
import { SLOW_PAGES } from './faults/slow-pages.js';
import { WORKERS } from './faults/workers.js';
import { Runner } from './runner.js';

/** The longest come first, so that those which run side by side end together. */
const DRILLS = [...KILLS, ...OUTAGES, ...SLOW_PAGES, ...WORKERS, ...MODELS, ...FULL_DISKS, CONTROL];

const program = new Command('npm run drills --')
  .description('Disturbs real workers, and compares the outcome with an undisturbed run.')
  .addArgument(new Argument('[drill...]', 'only these').choices(DRILLS.map(({ name }) => name)))
  .option('--short', 'the few small drills that the tests run')
  .option('--seed <n>', 'seeds the input and the kills', wholeNumber(0), 0)
  .option('--kills <n>', 'how many in each of `kills` and `kills-embedded`', wholeNumber(1))
  .option('--jobs <n>', 'drills at once, each with its own servers', wholeNumber(1), 3)
  .option('--device <name>', 'where tensors run', 'auto')
  .option('--out <dir>', 'keeps results, so that a second run skips what has passed (default: a new folder)')
  .parse();
type Options = {
  short?: true;
  kills?: number;
  seed: number;
  jobs: number;
  device: Settings['device'];
  out?: string;
};
const { short, kills, seed, jobs, device, ...options } = program.opts<Options>();

const chosen = DRILLS.filter((drill) =>
  program.args.length ? program.args.includes(drill.name) : !short || drill.short,
);
const unfit = chosen.find((drill) => short && !drill.short);
if (unfit) program.error(`${unfit.name} has no short form`, { exitCode: 2 });

const out = resolve(options.out ?? mkdtempSync(join(tmpdir(), 'factstream-drills-')));
mkdirSync(out, { recursive: true });
console.error(`To resume this run, add --out ${out}`);
// Exiting ends the workers, which a signal's default action would not.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
// A drill begins waits that it awaits only later, or never if it has failed by then.
process.on('unhandledRejection', noop);

const size = short ? SIZES.short : SIZES.full;
const runner = new Runner(out, { seed, device, size: { ...size, kills: kills ?? size.kills } });
const rows = await new PQueue({ concurrency: jobs }).addAll(
  chosen.map((drill) => async () => {
    const { result, facts, growthMb, rssMb, seconds, did } = await runner.result(drill);
    console.error(`${drill.name}: ${result}: ${did}`);
    return {
      drill: drill.name,
      result,
      facts,
      'growth MB': growthMb,
      'peak MB': rssMb,
      seconds,
      'what happened': did,
    };
  }),
);
await runner.pool.close();
process.stdout.write(`${table(rows)}\n`, () =>
  process.exit(Number(rows.some(({ result }) => result === 'FAILED'))),
);
