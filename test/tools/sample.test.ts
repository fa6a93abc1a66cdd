import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { entityFromJson } from '../../connectors/wikidata/entity-json.js';
import { generateSample } from '../../tools/sample/generate.js';
import { readProse } from '../../src/parse/prose.js';
import { parseRevision } from '../../src/parse/revision.js';

const files = generateSample();
const revisions = (files['revisions.jsonl'] + files['edits.jsonl']).trim().split('\n').map(parseRevision);
const entities = (JSON.parse(files['wikidata.json']) as unknown[]).map((json) => entityFromJson(json));

test.each(Object.entries(files))('sample/%s is what `npm run sample` writes', (name, content) => {
  const committed = readFileSync(new URL(`../../sample/${name}`, import.meta.url), 'utf8');
  expect(committed.replaceAll('\r\n', '\n')).toBe(content);
});

test('every biography has 8 to 12 sentences, and every link has an item', () => {
  const titles = entities.map((entity) => entity?.title);
  for (const revision of revisions.filter(({ kind }) => kind === 'edit')) {
    const { sentences } = readProse(revision);
    expect(sentences.length, revision.title).toBeGreaterThanOrEqual(8);
    expect(sentences.length, revision.title).toBeLessThanOrEqual(12);
    expect(titles).toEqual(
      expect.arrayContaining(sentences.flatMap(({ links }) => links.map(({ title }) => title))),
    );
  }
});

test('the history ends with a vandal and a revert, on a page whose facts are new', () => {
  const { title } = revisions.at(-1)!;
  const [original, vandalised, reverted] = revisions.filter((revision) => revision.title === title);
  expect(vandalised?.text).not.toBe(original?.text);
  expect(reverted?.text).toBe(original?.text);
  expect(entities.find((entity) => entity?.title === title)?.statements).toMatchObject([{ property: 'P31' }]);
});
