import type { JoinMessage } from '../../../schemas/join.js';
import type { Addition, VerdictMessage } from '../../../schemas/verdict.js';
import { TITLE, type Document } from '../../core/document.js';
import { groupBy, sortedUnion } from '../../core/lists.js';
import type { StoredPage } from '../../core/ports/graph.js';
import { pageRecordKey } from '../joins/records.js';
import { pageNodeId } from '../page-nodes.js';
import { sentenceNumbers } from './anchors.js';
import { bearersIn } from './bound-names.js';
import { carryPair } from './carry-joins.js';
import { restated } from './carry-verdicts.js';
import { withApart } from './joined-things.js';
import { following } from './joins.js';
import { asMessage, giveJoin, type ReviewPorts } from './review.js';
import { hashOfValue, type Added } from './verdicts.js';

/** A sentence on more pages is boilerplate, and each new one would have all the others labelled again. */
const FEW_PAGES = 8;

function fits(document: Document, { sentence, anchors }: Addition): boolean {
  const sentences = sentenceNumbers(document);
  const titled = [...document.things].find(([{ sentence }]) => sentence === TITLE)?.[1].value;
  return [{ sentence, thing: '' }, ...anchors].every(({ sentence, thing }) =>
    sentence === undefined ? titled && hashOfValue(titled) === thing : sentences.has(sentence),
  );
}

function withPage(given: VerdictMessage, addition: Addition, page: string): VerdictMessage {
  const added = [...(given.added ?? []), { ...addition, page }];
  return { ...restated(given), pages: sortedUnion([given.pages, [page]]), added };
}

/** Whether a sentence's additions are on few pages, or on none that is left, or on one that has become this document. */
async function inherits({ graph }: ReviewPorts, { prose }: Document, added: Added[]): Promise<boolean> {
  const ids = [...new Set(added.map(({ page }) => page))];
  if (ids.length < FEW_PAGES) return true;
  const own = new Set(prose.sentences.map(({ text }) => text));
  const isMostlyKept = ({ prose: { sentences } }: StoredPage): boolean =>
    2 * sentences.filter(({ text }) => own.has(text)).length > sentences.length;
  const pages = await graph.pages(ids);
  return !pages.length || pages.some(isMostlyKept);
}

async function followAdded(
  { log, verdicts }: ReviewPorts,
  document: Document,
  added: Added[],
): Promise<void> {
  const page = pageNodeId(document.page);
  for (const { given: first, ...addition } of added) {
    const given = verdicts.lastOn(first.fact);
    if (!given?.verdict || given.added?.some((one) => one.page === page)) continue;
    await log.append('verdicts', [asMessage(withPage(given, addition, page))]);
    await verdicts.catchUp();
  }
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
export async function followMovedText(ports: ReviewPorts, document: Document): Promise<void> {
  const { graph, verdicts } = ports;
  if (!verdicts.pointsAtSentences) return;
  const [page, hashes] = [pageNodeId(document.page), [...sentenceNumbers(document).keys()]];
  const added = hashes
    .flatMap((hash) => verdicts.addedTo(hash))
    .filter((one) => one.page.startsWith(`${document.page.source}:`) && fits(document, one));
  const said = hashes.flatMap((hash) => verdicts.joins.givenIn(hash));
  if (!(added.length + said.length) || (await graph.pages([page])).length) return;
  for (const same of groupBy(added, ({ sentence }) => sentence).values())
    if (await inherits(ports, document, same)) await followAdded(ports, document, same);
  await followJoins(ports, document, said);
}
