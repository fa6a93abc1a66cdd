import { expect, test } from 'vitest';
import { run } from '../../../src/app/index.js';
import { demo, linesOf, parseFacts, SAMPLE } from '../../support/cli.js';
import { exported } from '../../support/deployment.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';

test('a choice of properties holds for later runs, and a change reaches every page', async () => {
  const [data, { model }, lines] = [scratchFolder(), await demo(), linesOf(SAMPLE.revisions)];
  const after = async (page: number, property?: string[]) => {
    const input = [scratchFile('in.jsonl', lines[page]!)];
    await run({ data, model, input, property, wikidata: SAMPLE.wikidata, train: false, device: 'wasm' });
    const facts = parseFacts(await exported({ data }));
    return { facts, properties: [...new Set(facts.map((fact) => fact.property))] };
  };
  expect((await after(0, ['P19'])).properties).toEqual(['P19']);
  expect(await after(1)).toMatchObject({ facts: { length: 2 }, properties: ['P19'] });
  const others = (await after(2, [])).facts.filter(({ property }) => property !== 'P19');
  expect(new Set(others.map(({ evidence }) => evidence[0]!.pageId)).size).toBe(3);
});
