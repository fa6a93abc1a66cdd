// Stores a small data folder, model and Neo4j graph as this version writes them, with what commands say of them.
// Usage: npm run build && node scripts/store-formats.js test/formats/NEW
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import neo4j from 'neo4j-driver';
import { readModelFolder, writeModelFolder } from '../dist/connectors/files/model-folder.js';
import { encodeModel } from '../dist/src/core/model/files.js';
import { blankSpec } from '../dist/src/core/model/profiles.js';
import { growModel } from '../dist/src/core/model/weights.js';
import { Random } from '../dist/src/core/random.js';
import { startNeo4j } from './servers/neo4j.js';

const PAGES = { embedded: 40, neo4j: 3 };
/** Each prints JSON lines that do not depend on the day. */
const QUESTIONS = [
  'export',
  'changes --since 2000-01-01',
  'status --json',
  'review list --verdict rejected --json',
  'dead-letters list --json',
  'model list --json',
  'filter stats --json',
  'filter sample --json',
];

const pathOf = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));
const linesOf = (text) => text.split('\n').filter(Boolean);
const [revisions, edits] = ['revisions', 'edits'].map((name) =>
  linesOf(readFileSync(pathOf(`sample/${name}.jsonl`), 'utf8')),
);
const out = resolve(process.argv[2]);
mkdirSync(out);
const cwd = mkdtempSync(join(tmpdir(), 'factstream-formats-'));

function factstream(command, lines = []) {
  const args = [pathOf('dist/src/app/cli/main.js'), ...command.split(' ')];
  return execFileSync(process.execPath, args, { cwd, input: lines.join('\n'), encoding: 'utf8' });
}
const RUN = 'run --no-serve --input - --as revisions --wikidata wikidata.json';
const answerTo = (command) => linesOf(factstream(command)).map((line) => JSON.parse(line));

function storeDataFolder() {
  const { spec, encoder } = readModelFolder(pathOf('starter'));
  const blank = growModel(blankSpec('small', spec.encoder), undefined, new Random(0));
  writeModelFolder(join(cwd, 'blank'), { ...encodeModel(blank), encoder });
  factstream(`${RUN} --data data --model blank --steps 200`, revisions.slice(0, PAGES.embedded));
  factstream(`${RUN} --data data --no-train`, [...edits, '{"pageId": 1, "text": 7}']);
  const [accepted, rejected] = answerTo('review list --json --data data');
  factstream(`review accept ${accepted.id} --data data`);
  factstream(`review reject ${rejected.id} --data data`);
  factstream('purge samplewiki:31 --data data');
  factstream('model export model --data data');
  return Object.fromEntries(QUESTIONS.map((command) => [command, answerTo(`${command} --data data`)]));
}

/** JSON has neither bytes nor Neo4j's integers. */
function tagged(_, value) {
  if (value instanceof Int8Array) return { bytes: Buffer.from(value).toString('base64') };
  return neo4j.isInt(value) ? { integer: value.toString() } : value;
}

async function storeNeo4jGraph() {
  const { address, kill } = await startNeo4j({ folder: join(cwd, 'neo4j') });
  const driver = neo4j.driver(address, undefined, { telemetryDisabled: true });
  const rows = async (cypher) => (await driver.executeQuery(cypher)).records.map((row) => row.toObject());
  try {
    const where = `--data on-neo4j --neo4j ${address}`;
    factstream(`${RUN} ${where} --model model --no-train`, [...revisions.slice(0, PAGES.neo4j), edits[2]]);
    const graph = {
      nodes: await rows('MATCH (n) RETURN id(n) AS id, labels(n) AS labels, properties(n) AS properties'),
      edges: await rows(
        'MATCH (a)-[r]->(b) RETURN id(a) AS from, id(b) AS to, type(r) AS type, properties(r) AS properties',
      ),
      facts: answerTo(`export ${where}`),
    };
    writeFileSync(join(cwd, 'neo4j.json'), JSON.stringify(graph, tagged));
  } finally {
    await driver.close();
    await kill();
  }
}

try {
  writeFileSync(join(cwd, 'wikidata.json'), readFileSync(pathOf('sample/wikidata.json')));
  writeFileSync(join(cwd, 'answers.json'), JSON.stringify(storeDataFolder()));
  await storeNeo4jGraph();
  // The dump's index names a temporary file, and is built again anyway.
  rmSync(join(cwd, 'data/wikidata'), { recursive: true });
  const kept = ['data', 'model', 'neo4j.json', 'answers.json'];
  execFileSync('tar', ['-czf', join(out, 'stored.tar.gz'), ...kept], { cwd });
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
