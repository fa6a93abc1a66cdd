// Stores a small data folder, model and Neo4j graph as this version writes them, with what commands say of them.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { program } from 'commander';
import { execaSync } from 'execa';
import neo4j from 'neo4j-driver';
import { readModelFolder, writeModelFolder } from '../connectors/files/model-folder.js';
import { at } from '../src/core/lists.js';
import { encodeModel } from '../src/core/model/files.js';
import { blankSpec } from '../src/core/model/profiles.js';
import { growModel } from '../src/core/model/weights.js';
import { Random } from '../src/core/random.js';
import { startNeo4j } from './servers/neo4j.js';
import { leaveOutStarter } from './starter-bytes.js';
import { FACTSTREAM, inRepository, inScratch, sampleLines } from './workspace.js';

const PAGES = { embedded: 40, neo4j: 3 };
const RUN = 'run --no-serve --input - --as revisions --wikidata wikidata.json';
/** Each prints JSON lines that do not depend on the day. */
const QUESTIONS = [
  'export --verdict accepted,rejected,unreviewed',
  'changes --since 2000-01-01 --verdict accepted,rejected,unreviewed',
  'status --json',
  'review list --verdict rejected --json',
  'dead-letters list --json',
  'model list --json',
  'filter stats --json',
  'filter sample --json',
];

/** Its names have no items, and a reviewer adds to it. */
const NOTE = JSON.stringify({
  source: 'notes',
  pageId: 1,
  format: 'text',
  timestamp: '2024-02-01',
  text: 'Halm AB is based in Lunsby. Runa Holm left Brevik Pumps in 2001.',
});
const MENDS = [
  ['add', 'Halm AB', 'P159', 'Lunsby', '--page=notes:1', '--sentence=based in'],
  ['add', 'Runa Holm', 'P108', 'Brevik Pumps', '--page=notes:1', '--sentence=left', '--qualifier=P582=2001'],
  ['merge', 'Halm AB', 'Brevik Pumps'],
];

const out = resolve(at(program.argument('<folder>', 'a new folder in test/formats').parse().args, 0));
const [revisions, edits] = [sampleLines('revisions.jsonl'), sampleLines('edits.jsonl')];

function factstream(command: string | string[], input: string[] = []): string[] {
  const words = typeof command === 'string' ? command.split(' ') : command;
  return execaSync({ input: input.join('\n'), lines: true })`${process.execPath} ${FACTSTREAM} ${words}`
    .stdout;
}
const answerTo = (command: string): { id?: string }[] =>
  factstream(command).map((line) => JSON.parse(line) as object);

function storeDataFolder(): void {
  const { spec, encoder } = readModelFolder(inRepository('starter'));
  const blank = growModel(blankSpec('small', spec.encoder), undefined, new Random(0));
  writeModelFolder('blank', { ...encodeModel(blank), encoder });
  factstream(`${RUN} --data data --no-train`, [NOTE]);
  for (const mend of MENDS) factstream(['review', ...mend, '--reviewer=sample', '--data=data']);
  factstream(`${RUN} --data data --model blank --steps 200`, revisions.slice(0, PAGES.embedded));
  factstream(`${RUN} --data data --no-train`, [...edits, '{"pageId": 1, "text": 7}']);
  const [accepted, rejected] = answerTo('review list --json --data data');
  factstream(`review accept ${accepted?.id} --reviewer sample --data data`);
  factstream(`review reject ${rejected?.id} --reviewer sample --data data`);
  factstream('purge samplewiki:31 --data data');
  factstream('model export model --data data');
  const answers = QUESTIONS.map((command) => [command, answerTo(`${command} --data data`)]);
  writeFileSync('answers.json', JSON.stringify(Object.fromEntries(answers)));
  // The dump's index names a temporary file, and the windows are large. Both are made again.
  rmSync('data/wikidata', { recursive: true });
  rmSync('data/windows', { recursive: true });
}

/** JSON has neither bytes nor Neo4j's integers. */
function tagged(_: string, value: unknown): unknown {
  if (value instanceof Int8Array) return { bytes: Buffer.from(value).toString('base64') };
  return neo4j.isInt(value) ? { integer: value.toString() } : value;
}

async function storeNeo4jGraph(): Promise<void> {
  const { address, kill } = await startNeo4j({ folder: 'neo4j' });
  const driver = neo4j.driver(address, undefined, { telemetryDisabled: true });
  const rows = async (cypher: string): Promise<object[]> =>
    (await driver.executeQuery(cypher)).records.map((row) => row.toObject());
  try {
    const where = `--data on-neo4j --neo4j ${address}`;
    factstream(`${RUN} ${where} --no-train`, [NOTE, ...revisions.slice(0, PAGES.neo4j), at(edits, 2)]);
    const graph = {
      nodes: await rows('MATCH (n) RETURN id(n) AS id, labels(n) AS labels, properties(n) AS properties'),
      edges: await rows(
        'MATCH (a)-[r]->(b) RETURN id(a) AS from, id(b) AS to, type(r) AS type, properties(r) AS properties',
      ),
      facts: answerTo(`export ${where}`),
    };
    writeFileSync('neo4j.json', JSON.stringify(graph, tagged));
  } finally {
    await driver.close();
    await kill();
  }
}

mkdirSync(out);
await inScratch(async (folder) => {
  process.chdir(folder);
  cpSync(inRepository('sample/wikidata.json'), 'wikidata.json');
  storeDataFolder();
  await storeNeo4jGraph();
  leaveOutStarter(folder, inRepository('starter'));
  // No garbage collection may close the log's file meanwhile.
  execaSync('tar', ['-czf', join(out, 'stored.tar.gz'), 'data', 'model', 'neo4j.json', 'answers.json']);
});
