import { TITLE, type Document } from '../../core/document.js';
import { at } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import type { FactRecord, StoredPage } from '../../core/ports/graph.js';
import { isUnknownEnd } from '../../core/time.js';
import { pageKey } from '../../core/version.js';
import { HEDGES } from '../../decode/decode-page.js';
import { pageNodeId } from '../page-nodes.js';
import { readPage } from '../page-steps.js';
import { storableText } from '../storable.js';
import { mentionAt } from './anchors.js';
import { draft, type Drafted, type Wanted } from './draft.js';
import { additionsOf, knownFacts, takeTurn, type JudgePorts, type Judging, type Outcome } from './judge.js';
import { locate, quoted, sentenceWith } from './locate.js';
import { Correction, NewFact, parsed } from './mend-requests.js';
import { withMends, type Reading } from './restate.js';
import { verdictOn } from './review.js';
import { Vocabulary } from './vocabulary.js';

/** A correction looks for its words about so many pieces of evidence, since each page must be read. */
const MOST_PAGES = 10;

type Ports = JudgePorts & Reading;

interface Desk {
  ports: Ports;
  vocabulary: Vocabulary;
  read: (page: StoredPage) => Promise<Document>;
}

async function openDesk(given: JudgePorts): Promise<Desk> {
  const ports = { ...given, ...(await given.reading()) };
  const [model] = await Promise.all([ports.models.serving(), ports.verdicts.catchUp()]);
  const files = model?.files ?? ports.starter();
  return {
    ports,
    vocabulary: new Vocabulary(files.spec, ports.kb),
    read: async (page) => (await withMends(ports, (await readPage(page, files, ports)).document)).document,
  };
}

export async function pageNamed({ graph }: Pick<Reading, 'graph'>, name: string): Promise<StoredPage> {
  const heads = await graph.findPages(name);
  const [page, ...others] = await graph.pages(heads.map(({ page }) => pageNodeId(page)));
  if (!page)
    throw new UsageError(`The graph has no page ${quoted(name)}: give its exact title, or source:pageId`);
  if (others.length)
    throw new UsageError(
      `${others.length + 1} pages have that title: name one of ${[page, ...others].map(({ page }) => pageKey(page)).join(', ')}`,
    );
  return page;
}

function qualifiersOf(
  { vocabulary }: Desk,
  given: NewFact['qualifiers'] = [],
): Promise<Wanted['qualifiers']> {
  return Promise.all(
    given.map(async ({ property, value }) => ({ role: await vocabulary.role(property), value })),
  );
}

/** Adds a fact that a sentence of a stored page states, as an accepted one. */
export async function addFact(
  ports: JudgePorts,
  given: NewFact,
  { reviewer }: Judging = {},
): Promise<Outcome> {
  const { page, sentence, subject, property, value, qualifiers } = parsed(NewFact, given);
  const desk = await openDesk(ports);
  const terms = {
    property: await desk.vocabulary.property(property),
    qualifiers: await qualifiersOf(desk, qualifiers),
  };
  const document = await desk.read(await pageNamed(desk.ports, page));
  const { fact, message } = await draft(desk.ports, document, sentenceWith(document, sentence), {
    subject,
    value,
    ...terms,
  });
  return takeTurn(ports, [fact], [message], reviewer);
}

/** The fact as it should be. A qualifier that is given replaces those of its property, and an empty one only removes them. */
async function corrected(desk: Desk, fact: FactRecord, { value, qualifiers }: Correction): Promise<Wanted> {
  const given = await qualifiersOf(desk, qualifiers);
  const kept = fact.qualifiers.filter(
    ({ property }) => !(property in HEDGES) && !given.some(({ role }) => role.id === property),
  );
  const named = kept.filter((one) => !isUnknownEnd(one));
  return {
    subject: { type: 'entity', ...fact.subject },
    property: desk.vocabulary.propertyOf(fact),
    value: value ?? fact.value,
    qualifiers: [
      ...named.map((one) => ({ role: desk.vocabulary.roleOf(one), value: one.value })),
      ...given.filter(({ value }) => value !== ''),
    ],
    ...(named.length < kept.length && { ended: true }),
  };
}

/** The sentence that is asked for, or else the one that was misread if it has the value, or else the nearest that does. */
function sentenceOf(document: Document, misread: string, wanted: Wanted, words: string | undefined): number {
  if (words !== undefined) return sentenceWith(document, words);
  const main = Math.max(
    0,
    document.prose.sentences.findIndex(({ text }) => storableText(text) === misread),
  );
  const place = locate(document, wanted.value, wanted.property.value, main);
  const mention = place && mentionAt(document, place);
  const isThere =
    !place ||
    place.sentence === TITLE ||
    (mention && document.things.get(mention))?.mentions.some(({ sentence }) => sentence === main);
  return isThere ? main : place.sentence;
}

/** Rejects a fact and adds the right one, as one turn. The first of its surest pages that has the new words gets it. */
export async function correctFact(
  ports: JudgePorts,
  id: string,
  given: Correction,
  { reviewer, seen }: Judging = {},
): Promise<Outcome> {
  const correction = parsed(Correction, given);
  const wrong = at(await knownFacts(ports, [id]), 0);
  const desk = await openDesk(ports);
  const wanted = await corrected(desk, wrong, correction);
  const live = wrong.evidence.filter(({ live }) => live).sort((a, b) => b.confidence - a.confidence);
  let failure: UsageError | undefined;
  for (const { page, text } of live.slice(0, MOST_PAGES)) {
    const [stored] = await ports.graph.pages([page]);
    if (!stored) continue;
    const document = await desk.read(stored);
    let right: Drafted;
    try {
      right = await draft(
        desk.ports,
        document,
        sentenceOf(document, text, wanted, correction.sentence),
        wanted,
      );
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      failure ??= error;
      continue;
    }
    if (right.fact.id === id)
      throw new UsageError('The fact says that already: accept it, or give another value');
    const rejection = { ...verdictOn(wrong, 'rejected', additionsOf(ports, wrong)), seen };
    return takeTurn(ports, [wrong, right.fact], [rejection, right.message], reviewer);
  }
  throw failure ?? new UsageError('No page states that fact any longer: add the right one instead');
}
