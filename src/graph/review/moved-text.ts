import type { JoinMessage } from '../../../schemas/join.js';
import type { Prose } from '../../../schemas/prose.js';
import type { Addition, VerdictMessage } from '../../../schemas/verdict.js';
import { TITLE, type Document } from '../../core/document.js';
import { groupBy, sortedUnion } from '../../core/lists.js';
import type { PageHead } from '../../core/ports/graph.js';
import { timeOfArrival } from '../../log/arrival.js';
import { readLogIdentity } from '../../log/identity.js';
import { pageRecordKey } from '../joins/records.js';
import { pageNodeId } from '../page-nodes.js';
import type { ReadPage } from '../page-steps.js';
import { storableText } from '../storable.js';
import { amend } from './amend.js';
import { sentenceNumbers } from './anchors.js';
import { bearersIn } from './bound-names.js';
import { carryPair } from './carry-joins.js';
import { withApart } from './joined-things.js';
import { following } from './joins.js';
import { giveJoin, type ReviewPorts } from './review.js';
import { hashOfValue } from './verdicts.js';

const PAGE_NODE = 'MATCH (p:Page {id: $id}) RETURN p.id AS id';

function fits(document: Document, { sentence, anchors }: Addition): boolean {
  const sentences = sentenceNumbers(document);
  const titled = [...document.things].find(([{ sentence }]) => sentence === TITLE)?.[1].value;
  return [{ sentence, thing: '' }, ...anchors].every(({ sentence, thing }) =>
    sentence === undefined ? titled && hashOfValue(titled) === thing : sentences.has(sentence),
  );
}

function withPage(given: VerdictMessage, addition: Addition, page: string): VerdictMessage {
  if (given.added?.some((one) => one.page === page && one.sentence === addition.sentence)) return given;
  const added = [...(given.added ?? []), { ...addition, page }];
  return { ...given, pages: sortedUnion([given.pages, [page]]), added };
}

function isMostlyAlike(one: Prose, other: Prose): boolean {
  const own = new Set(one.sentences.map(({ text }) => storableText(text)));
  const shared = other.sentences.filter(({ text }) => own.has(storableText(text)));
  return 2 * shared.length > Math.max(one.sentences.length, other.sentences.length);
}

/** Whether it has the text of one of these pages, or they were deleted. A graph that is being filled may merely lack them. */
async function succeeds({ graph }: ReviewPorts, { prose }: Document, ids: string[]): Promise<boolean> {
  const pages = await graph.pages(ids);
  if (pages.length) return pages.some((page) => isMostlyAlike(prose, page.prose));
  for (const id of ids) if ((await graph.select(PAGE_NODE, { id })).length) return true;
  return false;
}

/** Every page is new to a graph that is built again, but the log already has what its earlier revisions took over. */
async function isNew({ log, graph }: ReviewPorts, { page, version }: PageHead): Promise<boolean> {
  if ((await graph.pages([pageNodeId(page)])).length) return false;
  const { rewoundAt } = (await readLogIdentity(log)) ?? {};
  return rewoundAt === undefined || timeOfArrival(version.arrival) >= rewoundAt;
}

async function followJoins(ports: ReviewPorts, document: Document, said: JoinMessage[]): Promise<void> {
  const [{ joins }, page] = [ports.verdicts, pageNodeId(document.page)];
  for (const { key, bound } of bearersIn(document)) {
    const given = said.find((one) => one.page !== undefined && one.one === key);
    if (given && !joins.apartOn(page).has(key))
      await giveJoin(ports, { ...following(given), other: pageRecordKey(page), page, bound: [bound] });
  }
  const names = said.flatMap(({ bound = [] }) => bound);
  for (const bearer of bearersIn(withApart(document, joins)).filter(({ key, bound }) => key === bound.key))
    for (const { key } of names.filter(({ name, key }) => name === bearer.bound.name && key !== bearer.key))
      for (const given of joins.pairsOf(key)) await carryPair(ports, given, key, bearer);
}

/**
 * A moved file is a new page with the old one's sentences. So a page that is new takes over the facts that were added to
 * those sentences in its source, and what was said of the names that held only on their page.
 */
export async function followMovedText(ports: ReviewPorts, { document, version }: ReadPage): Promise<void> {
  const { verdicts } = ports;
  if (!verdicts.pointsAtSentences) return;
  const [page, hashes] = [pageNodeId(document.page), [...sentenceNumbers(document).keys()]];
  const added = hashes
    .flatMap((hash) => verdicts.addedTo(hash))
    .filter((one) => one.page.startsWith(`${document.page.source}:`) && fits(document, one));
  const said = hashes.flatMap((hash) => verdicts.joins.givenIn(hash));
  if (!(added.length + said.length) || !(await isNew(ports, { page: document.page, version }))) return;
  for (const [fact, own] of groupBy(added, ({ given }) => given.fact))
    if (await succeeds(ports, document, [...new Set(own.map(({ page }) => page))]))
      for (const addition of own)
        await amend(ports, fact, (last) => (last?.verdict ? withPage(last, addition, page) : undefined));
  await followJoins(ports, document, said);
}
