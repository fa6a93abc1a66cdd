import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Argument, Command } from 'commander';
import PQueue from 'p-queue';
import { table } from '../../dist/src/app/format.js';
import { wholeNumber } from '../../dist/src/app/cli/options.js';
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
const SIZES = { full: { pages: 80, kills: 52, pairs: 20 }, short: { pages: 24, kills: 3, pairs: 4 } };

const program = new Command('npm run drills --')
  .description(
    'Disturbs real workers, and compares the outcome with an undisturbed run. See docs/delivery.md.',
  )
  .addArgument(new Argument('[drill...]', 'only these').choices(DRILLS.map(({ name }) => name)))
  .option('--short', 'the few small drills that the tests run')
  .option('--seed <n>', 'seeds the input and the kills', wholeNumber(0), 0)
  .option('--jobs <n>', 'drills at once, each with its own servers', wholeNumber(1), 3)
  .option('--device <name>', 'where tensors run', 'auto')
  .option('--out <dir>', 'keeps results, so that a second run skips what has passed (default: a new folder)')
  .parse();
const { short, seed, jobs, device, ...options } = program.opts();

const offered = DRILLS.filter((drill) => !short || drill.short);
const unfit = program.args.find((name) => !offered.some((drill) => drill.name === name));
if (unfit) program.error(`${unfit} has no short form`, { exitCode: 2 });
const chosen = program.args.length
  ? [...new Set(program.args)].map((name) => offered.find((drill) => drill.name === name))
  : offered;

const out = resolve(options.out ?? mkdtempSync(join(tmpdir(), 'factstream-drills-')));
mkdirSync(out, { recursive: true });
console.error(`To resume this run, add --out ${out}`);
// Exiting ends the servers and the workers, which a signal's default action would not.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
// A drill begins waits that it awaits only later, or never if it has failed by then.
process.on('unhandledRejection', () => undefined);

const runner = new Runner({ out, seed, device, size: short ? SIZES.short : SIZES.full });
const results = await new PQueue({ concurrency: jobs }).addAll(
  chosen.map((drill) => async () => {
    const result = await runner.result(drill);
    console.error(`${drill.name}: ${result.result}: ${result.failure ?? result.did}`);
    return result;
  }),
);
await runner.close();

const rows = results.map(({ drill, result, facts, growthMb, rssMb, seconds, did, failure }) => ({
  drill,
  result,
  facts,
  'growth MB': growthMb,
  'peak MB': rssMb,
  seconds,
  'what happened': failure ?? did,
}));
process.stdout.write(`${table(rows)}\n`, () => process.exit(Number(results.some(({ failure }) => failure))));
