import { delay } from 'es-toolkit';
import type { Revision } from '../../../schemas/revision.js';
import { TITLE, type Link, type Mention } from '../../../src/core/document.js';
import type { KnowledgeBase } from '../../../src/core/ports/knowledge-base.js';
import { BUILDERS, type Log } from '../../../src/core/ports/log.js';
import type { Span } from '../../../src/core/span.js';
import { groupsOf, parsePage } from '../../../src/graph/page-steps.js';
import { en } from '../../../src/lang/en/index.js';
import { clustersOf } from '../../../src/link/clusters.js';
import { link } from '../../../src/link/things.js';
import { parseRevision } from '../../../src/parse/revision.js';

const [EXTRACTION_MS, POLL_MS] = [200, 200];
/** One page in this many is linked, which shows whether the follower has left the builder any request to make. */
const LINKED_ONE_IN = 20;

function mentionOf(sentence: number, { start, end, id, title = '' }: Span & Link): Mention {
  return { sentence, start, end, text: title, kind: 'other', kinds: {}, link: { id, title } };
}

/** The model's pages are all links, so those and the title are what the encoder would find. */
async function linkAndLabel(revision: Revision, kb: KnowledgeBase): Promise<void> {
  const { page, prose } = parsePage(revision);
  if (!prose) return;
  const mentions = [
    mentionOf(TITLE, { start: 0, end: page.title?.length ?? 0, id: prose.subject, title: page.title }),
    ...prose.sentences.flatMap(({ links }, sentence) => links.map((one) => mentionOf(sentence, one))),
  ];
  await groupsOf(
    await link({ page, prose, mentions, clusters: clustersOf(mentions, en), candidates: [] }, kb, en),
    kb,
  );
}

/** A builder whose extraction is a fixed wait. */
export async function build(
  log: Log,
  kb: KnowledgeBase,
  onBuilt: (revision: Revision) => void,
): Promise<never> {
  const subscription = await log.subscribe('revisions', BUILDERS);
  for (;;) {
    const record = await subscription.next(POLL_MS);
    if (!record) continue;
    const revision = parseRevision(record.value.toString());
    if (record.offset % LINKED_ONE_IN === 0) await linkAndLabel(revision, kb);
    await delay(EXTRACTION_MS);
    onBuilt(revision);
    await subscription.commit(record);
  }
}
