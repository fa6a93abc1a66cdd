import { readFileSync } from 'node:fs';
import { entityFromJson } from '../../connectors/wikidata/entity-json.js';
import { unpack } from '../../schemas/codec.js';
import { GroupsMessage } from '../../schemas/groups.js';
import { groupsMessage } from '../../src/pipeline/page-steps.js';
import { linesOf, SAMPLE } from './cli.js';
import { analyse } from './pages.js';

export const sampleItems = (JSON.parse(readFileSync(SAMPLE.wikidata, 'utf8')) as unknown[]).map((json) =>
  entityFromJson(json)!,
);

/** The sample wiki's pages that have labels: as they go over the log, and as training reads them. */
export async function labelledSample() {
  const analysed = await Promise.all(
    linesOf(SAMPLE.revisions).map((line) => analyse(JSON.parse(line), sampleItems)),
  );
  const messages = (
    await Promise.all(analysed.map((page) => groupsMessage(page, { about: () => [] })))
  ).filter(({ value }) => unpack(GroupsMessage, value).groups?.labels.length);
  return { messages, pages: messages.map(({ value }) => unpack(GroupsMessage, value).groups!) };
}
