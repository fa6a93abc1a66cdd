import { expect, test } from 'vitest';
import { UNKNOWN_END } from '../../../src/core/time.js';
import { entity, fact } from '../../connectors/graph/writes.js';
import { exported } from './support.js';

const ENDED = {
  ...fact(entity('Q2'), { property: 'P108', qualifiers: { P582: UNKNOWN_END.value } }),
  confidence: 0.9,
  wikidata: 'missing' as const,
  evidence: [{ source: 'file', pageId: '1', revisionId: '1', text: '', sentences: [] }],
};

test("an unknown end goes out as Wikidata's unknown value, never as a word", async () => {
  const [commands, rdf] = [await exported([ENDED], 'quickstatements'), await exported([ENDED], 'rdf')];
  expect(commands.lines.join()).toContain('P582\tsomevalue');
  expect(rdf.lines.join()).toMatch(/qualifier\/P582> <urn:factstream:unknown:/);
});
