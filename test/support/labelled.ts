import { readFileSync } from 'node:fs';
import { entityFromJson } from '../../connectors/wikidata/entity-json.js';
import { unpack } from '../../schemas/codec.js';
import { GroupsMessage } from '../../schemas/groups.js';
import type { Message } from '../../src/core/ports/log.js';
import { groupsMessage } from '../../src/graph/page-steps.js';
import { linesOf, SAMPLE } from './cli.js';
import { knowledgeBase } from './pages.js';

export const sampleItems = (JSON.parse(readFileSync(SAMPLE.wikidata, 'utf8')) as unknown[]).map((json) =>
  entityFromJson(json)!,
);

/** Of the sample wiki's first revisions, those that have labels: as they go over the log, and as training reads them. */
export async function labelledSample(revisions = Infinity) {
  // Most tests that import this file want only its items.
  const { read, readerOf, starter } = await import('./encoder.js');
  // Labels need only the mentions, which a model of no property finds faster.
  const reader = readerOf({ ...starter, spec: { ...starter.spec, properties: [] } });
  const ports = { kb: knowledgeBase(sampleItems), verdicts: { about: () => [] } };
  const all: Message[] = [];
  for (const line of linesOf(SAMPLE.revisions).slice(0, revisions))
    all.push(await groupsMessage(await read(JSON.parse(line), sampleItems, reader), ports));
  const messages = all.filter(({ value }) => unpack(GroupsMessage, value).groups?.labels.length);
  return { messages, pages: messages.map(({ value }) => unpack(GroupsMessage, value).groups!) };
}
