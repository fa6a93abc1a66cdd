import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import { execa } from 'execa';
import { readLines } from '../../../connectors/files/lines.js';
import { range } from '../../../src/core/lists.js';
import { headingOf, layOut, type EncoderInput } from '../../../src/encode/input.js';
import { Tokenizer } from '../../../src/encode/tokenizer.js';
import { windowsOf } from '../../../src/encode/windows.js';
import { parsePage } from '../../../src/graph/page-steps.js';
import { en } from '../../../src/lang/en/index.js';
import { parseRevision } from '../../../src/parse/revision.js';
import { inRepository } from '../../workspace.js';

/** BERT-base is timed on so many of the windows, evenly spread. */
const PEER_WINDOWS = 160;

const piecesOf = (windows: EncoderInput[]): number => sumBy(windows, ({ pieces }) => pieces.length);

async function windowsIn(revisions: string): Promise<EncoderInput[]> {
  const vocabulary = readFileSync(inRepository('starter/encoder/vocab.txt'), 'utf8').split('\n');
  const reading = { tokenizer: new Tokenizer(vocabulary), language: en };
  const windows: EncoderInput[] = [];
  for await (const { text } of readLines(revisions, Infinity)) {
    const { page, prose } = parsePage(parseRevision(text));
    if (!prose) continue;
    const heading = { title: headingOf({ page, prose }) ?? '', isName: true };
    for (const window of windowsOf(prose.sentences, reading.tokenizer))
      windows.push(layOut(window, heading, prose.sentences, reading).input);
  }
  return windows;
}

/** Of a program on each core, with its share of the windows. Loading is not timed. */
async function piecesASecond(
  program: string,
  script: string,
  windows: EncoderInput[],
  folder: string,
): Promise<number> {
  const cores = availableParallelism();
  const rates = range(cores).map(async (core) => {
    const [path, own] = [join(folder, `windows-${core}.json`), windows.filter((_, n) => n % cores === core)];
    writeFileSync(path, JSON.stringify(own));
    return piecesOf(own) / Number((await execa(program, [script, path])).stdout);
  });
  return sumBy(await Promise.all(rates), (rate) => rate);
}

/** The seconds that encoders alone would take over every window of these revisions, by their names. */
export async function secondsOfPeers(
  revisions: string,
  folder: string,
  python?: string,
): Promise<[string, number][]> {
  const windows = await windowsIn(revisions);
  const timed = async (program: string, script: string, some: EncoderInput[]): Promise<number> =>
    piecesOf(windows) / (await piecesASecond(program, inRepository(script), some, folder));
  const own = await timed(process.execPath, 'dist/tools/bench/stream/encoder-alone.js', windows);
  const limit: [string, number] = ['Our encoder alone', own];
  if (!python) return [limit];
  const sample = windows.filter((_, n) => n % Math.ceil(windows.length / PEER_WINDOWS) === 0);
  return [
    limit,
    ['BERT-base alone, in PyTorch', await timed(python, 'tools/bench/tensors/bert_base.py', sample)],
  ];
}
