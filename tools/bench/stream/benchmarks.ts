import { join } from 'node:path';
import type { RevisionInput } from '../../../schemas/revision.js';
import { range } from '../../../src/core/lists.js';
import { jsonLines } from '../../workspace.js';
import type { Figures } from '../figures.js';
import { copiedItems, copiedRevisions, firstRevisions, writeLines } from './corpus.js';
import { secondsOfPeers } from './peers.js';
import { watchedRun, type WatchedRun } from './watched-run.js';

const [TIMES, ROUNDS, FIFTHS] = [10, 20, 5];
/** Small rounds, as it is their number that matters here. */
const ROUND = { pages: 60, args: ['--steps=100', '--round-pages=1', '--round-minutes=0.01'] };

/** Measures a stream of the files in an empty folder, and gives tables. */
export type StreamBenchmark = (
  files: { revisions: string; wikidata: string; history?: string; python?: string },
  folder: string,
) => Promise<Figures[][]>;

const build = (data: string, dump: string, input: string): Promise<WatchedRun> =>
  watchedRun(data, dump, ['--no-train', '--input', input]);

const speedOf = ({ built, seconds, peak }: WatchedRun): Figures => ({
  Revisions: built,
  Seconds: seconds.toFixed(1),
  'A second': (built / seconds).toFixed(1),
  'Peak memory, MiB': peak('memory'),
  'Of the tensor processes': peak('tensors'),
});

/** `endOf` gives the time at which a fifth of the run, counted from 1, ended. */
const levelsOf = ({ peak }: WatchedRun, endOf: (fifth: number) => number | undefined): Figures[] =>
  range(FIFTHS).map((i) => ({
    'Fifth of the run': i + 1,
    'Peak memory, MiB': peak('memory', endOf(i), endOf(i + 1)),
    'Peak data folder, MiB': peak('disk', endOf(i), endOf(i + 1)),
  }));

/** Pages never seen: the first revision of each. Beside it, what encoding them alone takes. */
export const pages: StreamBenchmark = async ({ revisions, wikidata, python }, folder) => {
  const input = await writeLines(join(folder, 'first.jsonl'), firstRevisions(revisions));
  const run = await build(join(folder, 'data'), wikidata, input);
  const peers = (await secondsOfPeers(input, folder, python)).map(([name, seconds]) => ({
    Peer: name,
    'Pages a second': (run.built / seconds).toFixed(2),
    'The whole pipeline is so many times as fast': (seconds / run.seconds).toFixed(2),
  }));
  return [[speedOf(run)], peers];
};

/** Every revision of a history, in turn. */
export const edits: StreamBenchmark = async ({ revisions, history = revisions, wikidata }, folder) => {
  const run = await build(folder, wikidata, history);
  return [[speedOf(run)], levelsOf(run, (fifth) => (run.seconds * fifth) / FIFTHS)];
};

/** The revisions, and ten times as many. */
export const scale: StreamBenchmark = async ({ revisions, wikidata }, folder) => {
  const dump = await writeLines(join(folder, 'wikidata.json'), copiedItems(wikidata, revisions, TIMES));
  const copied = async (times: number): Promise<WatchedRun> =>
    build(
      join(folder, `data-${times}`),
      dump,
      await writeLines(join(folder, `${times}.jsonl`), copiedRevisions(revisions, times)),
    );
  const [small, large] = [await copied(1), await copied(TIMES)];
  return [
    [small, large].map((run) => ({
      ...speedOf(run),
      'Times as long': (run.seconds / small.seconds).toFixed(1),
    })),
  ];
};

/** One process, whose pages are all edited again whenever a round has ended. */
export const rounds: StreamBenchmark = async ({ revisions, wikidata }, folder) => {
  const chosen: RevisionInput[] = [];
  for await (const revision of firstRevisions(revisions)) if (chosen.push(revision) === ROUND.pages) break;
  const ends: number[] = [];
  const run = await watchedRun(
    folder,
    wikidata,
    ['--input', '-', ...ROUND.args],
    (message, { seconds, input, stop }) => {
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
  );
  return [levelsOf(run, (fifth) => ends[(ROUNDS * fifth) / FIFTHS])];
};
