import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { openDumpIndex } from '../../../dist/connectors/wikidata/dump-index.js';
import { asLine, copiedItems, copiedRevisions, firstRevisions, writeLines } from './corpus.js';
import { peak, watchedRun } from './watched-run.js';

const [TIMES, ROUNDS, PARTS] = [10, 20, 5];
/** Small rounds, as it is their number that matters here. */
const ROUND = { pages: 60, steps: 100 };

/** Indexing the dump is done once for a data folder, and is not timed. */
async function run(data, wikidata, args, onMessage) {
  await (await openDumpIndex(wikidata, join(data, 'wikidata'))).close();
  return watchedRun(data, ['--wikidata', wikidata, ...args], onMessage);
}

const build = async (data, wikidata, input) =>
  (await run(data, wikidata, ['--no-train', '--input', input])).ended;

const speedOf = ({ built, seconds, samples }) => ({
  Revisions: built,
  Seconds: seconds.toFixed(1),
  'A second': (built / seconds).toFixed(1),
  'Peak memory, MiB': peak(samples, 'memory'),
  'Of the tensor processes': peak(samples, 'tensors'),
});

/** `ends` are the times at which each stretch ended. */
const levelsOf = (samples, ends, nameOf) =>
  ends.map((end, i) => ({
    ...nameOf(i),
    'Peak memory, MiB': peak(samples, 'memory', ends[i - 1], end),
    'Peak data folder, MiB': peak(samples, 'disk', ends[i - 1], end),
  }));

/** Pages never seen: the first revision of each. */
export async function pages({ revisions, wikidata }, folder) {
  const input = await writeLines(join(folder, 'first.jsonl'), firstRevisions(revisions));
  return [[speedOf(await build(join(folder, 'data'), wikidata, input))]];
}

/** Every revision of a history, in turn. */
export async function edits({ history, wikidata }, folder) {
  const result = await build(join(folder, 'data'), wikidata, history);
  const ends = Array.from({ length: PARTS }, (_, i) => (result.seconds * (i + 1)) / PARTS);
  return [[speedOf(result)], levelsOf(result.samples, ends, (i) => ({ 'Fifth of the run': i + 1 }))];
}

/** The revisions, and ten times as many. */
export async function scale({ revisions, wikidata }, folder) {
  const dump = await writeLines(join(folder, 'wikidata.json'), copiedItems(wikidata, revisions, TIMES));
  const results = [];
  for (const times of [1, TIMES]) {
    const input = await writeLines(join(folder, `${times}.jsonl`), copiedRevisions(revisions, times));
    results.push(await build(join(folder, `data-${times}`), dump, input));
  }
  return [
    results.map((one) => ({
      ...speedOf(one),
      'Times as long': (one.seconds / results[0].seconds).toFixed(1),
    })),
  ];
}

/** One process, whose pages are all edited again whenever a round has ended. */
export async function rounds({ revisions, wikidata }, folder) {
  const chosen = [];
  for await (const revision of firstRevisions(revisions)) if (chosen.push(revision) === ROUND.pages) break;
  const args = ['--input', '-', '--steps', ROUND.steps, '--round-pages', 1, '--round-minutes', 0.01].map(
    String,
  );
  const [training, ends] = [new EventEmitter(), []];
  const { input, seconds, ended, stop } = await run(join(folder, 'data'), wikidata, args, (message) => {
    if (message.includes('the round took')) training.emit('ended', ends.push(seconds()));
  });
  for (let edit = 1; ends.length < ROUNDS; edit++) {
    const timestamp = new Date(Date.UTC(2100, 0, edit)).toISOString();
    // The sentence names the subject, since an edit that changes no group starts no round.
    for (const { text, ...page } of chosen)
      input.write(
        asLine({ ...page, timestamp, text: `${page.title} was noted in ${1900 + edit}.\n\n${text}` }),
      );
    await Promise.race([once(training, 'ended'), ended]);
  }
  // Left to end, it would go on training until it had caught up with the edits.
  input.end(stop);
  const [{ samples }, each] = [await ended, ROUNDS / PARTS];
  const stretches = ends.slice(0, ROUNDS).filter((_, i) => (i + 1) % each === 0);
  return [levelsOf(samples, stretches, (i) => ({ Rounds: `${i * each + 1}–${(i + 1) * each}` }))];
}
