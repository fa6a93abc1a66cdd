import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { entityFromJson } from '../../connectors/wikidata/entity-json.js';
import { readProse } from '../../src/parse/prose.js';
import { parseRevision } from '../../src/parse/revision.js';
import { SAMPLE, sampleLines } from '../../tools/workspace.js';

const revisions = ['revisions.jsonl', 'edits.jsonl'].flatMap(sampleLines).map((line) => parseRevision(line));
const entities = JSON.parse(readFileSync(SAMPLE.wikidata, 'utf8')).map((json) => entityFromJson(json));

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
