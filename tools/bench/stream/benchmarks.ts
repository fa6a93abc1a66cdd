import { equal } from 'node:assert/strict';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import type { RevisionInput } from '../../../schemas/revision.js';
import { range } from '../../../src/core/lists.js';
import { jsonLines } from '../../workspace.js';
import type { Figures } from '../figures.js';
import { copiedItems, copiedRevisions, firstRevisions, revisionsOf, writeLines } from './corpus.js';
import { secondsOfPeers } from './peers.js';
import { watchedRun, type WatchedRun } from './watched-run.js';

const [TIMES, ROUNDS, FIFTHS] = [10, 20, 5];
/** Small rounds, as it is their number that matters here. */
const ROUND = { pages: 60, args: ['--steps=100', '--round-pages=1', '--round-minutes=0.01'] };

export interface StreamOptions {
  revisions: string;
  wikidata: string;
  history?: string;
  /** How many of the pages of `revisions` to take. */
  pages?: number;
  python?: string;
  /** Another checkout, which is built. */
  baseline?: string;
}

/** Measures a stream of the files in an empty folder, and gives tables. */
export type StreamBenchmark = (options: StreamOptions, folder: string) => Promise<Figures[][]>;

const build = (data: string, dump: string, input: string, checkout?: string): Promise<WatchedRun> =>
  watchedRun(data, dump, ['--no-train', '--input', input], { checkout });

const speedOf = ({ built, seconds, cpuSeconds, peak }: WatchedRun): Figures => ({
  Revisions: built,
  Seconds: seconds.toFixed(1),
  'CPU seconds': cpuSeconds.toFixed(1),
  'A second': (built / seconds).toFixed(2),
  'Peak memory, MiB': peak('memory'),
  'Of the tensor processes': peak('tensors'),
});

const ratio = (a: WatchedRun, b: WatchedRun): string =>
  `${(a.seconds / b.seconds).toFixed(2)} (${(a.cpuSeconds / b.cpuSeconds).toFixed(2)})`;

/** This checkout's run on the input, and a table of it beside the baseline's. */
async function besideBaseline(
  { wikidata, baseline }: StreamOptions,
  input: string,
  folder: string,
): Promise<[WatchedRun, Figures[]]> {
  const run = await build(join(folder, 'data'), wikidata, input);
  if (!baseline) return [run, [speedOf(run)]];
  const earlier = await build(join(folder, 'baseline'), wikidata, input, baseline);
  equal(run.built, earlier.built, 'The two checkouts built different numbers of revisions');
  const rows = Object.entries({ This: run, Baseline: earlier }).map(([name, one]) => ({
    Checkout: name,
    ...speedOf(one),
    'Times as fast (by CPU)': ratio(earlier, one),
  }));
  return [run, rows];
}

/** `endOf` gives the time at which a fifth of the run, counted from 1, ended. */
const levelsOf = ({ peak }: WatchedRun, endOf: (fifth: number) => number | undefined): Figures[] =>
  range(FIFTHS).map((i) => ({
    'Fifth of the run': i + 1,
    'Peak memory, MiB': peak('memory', endOf(i), endOf(i + 1)),
    'Peak data folder, MiB': peak('disk', endOf(i), endOf(i + 1)),
  }));

/** Pages never seen: the first revision of each. Beside it, what encoding them alone takes. */
export const pages: StreamBenchmark = async (options, folder) => {
  const input = await writeLines(join(folder, 'first.jsonl'), firstRevisions(options));
  const [run, speeds] = await besideBaseline(options, input, folder);
  const peers = (await secondsOfPeers(input, folder, options.python)).map(([name, seconds]) => ({
    Peer: name,
    'Pages a second': (run.built / seconds).toFixed(2),
    'The whole pipeline is so many times as fast': (seconds / run.seconds).toFixed(2),
  }));
  return [speeds, peers];
};

async function unpacked(path: string, folder: string): Promise<string> {
  const file = join(folder, basename(path).replace(/\.(?:lzma|xz)$/, ''));
  if (basename(file) === basename(path)) return path;
  await execa({ stdout: { file }, buffer: false })`xz --decompress --stdout ${path}`;
  return file;
}

/** Every revision of a history, in turn. None is skipped for a newer one. */
export const edits: StreamBenchmark = async (options, folder) => {
  const input = await unpacked(options.history ?? options.revisions, folder);
  const [run, speeds] = await besideBaseline(options, input, folder);
  return [speeds, levelsOf(run, (fifth) => (run.seconds * fifth) / FIFTHS)];
};

/** The revisions, and ten times as many. */
export const scale: StreamBenchmark = async (options, folder) => {
  const revisions = await writeLines(join(folder, 'chosen.jsonl'), revisionsOf(options));
  const items = copiedItems(options.wikidata, revisions, TIMES);
  const dump = await writeLines(join(folder, 'wikidata.json'), items);
  const copied = async (times: number): Promise<WatchedRun> =>
    build(
      join(folder, `data-${times}`),
      dump,
      await writeLines(join(folder, `${times}.jsonl`), copiedRevisions(revisions, times)),
    );
  const [small, large] = [await copied(1), await copied(TIMES)];
  return [[small, large].map((run) => ({ ...speedOf(run), 'Times as long (by CPU)': ratio(run, small) }))];
};

/** One process, whose pages are all edited again whenever a round has ended. */
export const rounds: StreamBenchmark = async ({ revisions, wikidata }, folder) => {
  const chosen: RevisionInput[] = [];
  for await (const revision of firstRevisions({ revisions, pages: ROUND.pages })) chosen.push(revision);
  const ends: number[] = [];
  const run = await watchedRun(folder, wikidata, ['--input', '-', ...ROUND.args], {
    listen: (message, { seconds, input, stop }) => {
      if (ends.length > ROUNDS || (message && !message.includes('the round took'))) return;
      const edit = ends.push(seconds);
      // Left to end, it would go on training until it had caught up with the edits.
      if (edit > ROUNDS) return stop();
      const timestamp = new Date(Date.UTC(2100, 0, edit)).toISOString();
      // The sentence names the subject, since an edit that changes no group starts no round.
      const noted = ({ title, text }: RevisionInput): string =>
        `${title} was noted in ${1900 + edit}.\n\n${text}`;
      input.write(jsonLines(chosen.map((page) => ({ ...page, timestamp, text: noted(page) }))));
    },
  });
  return [levelsOf(run, (fifth) => ends[(ROUNDS * fifth) / FIFTHS])];
};
