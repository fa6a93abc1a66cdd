import type { PageFact } from '../../../schemas/fact.js';
import type { Qualifier } from '../../../schemas/value.js';
import type { Addition, Anchor, VerdictMessage } from '../../../schemas/verdict.js';
import { wikidataStatus } from '../../core/agreement.js';
import { TITLE, type Document, type Mention, type Thing } from '../../core/document.js';
import { factId, qualifierKey } from '../../core/identity.js';
import { at } from '../../core/lists.js';
import { traced } from '../../core/marks.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import { propertyOf } from '../../core/relations.js';
import { UNKNOWN_END } from '../../core/time.js';
import { compareText } from '../../core/version.js';
import { pageNodeId } from '../page-nodes.js';
import { anchored, placeOf, sentenceNumbers, withMentions } from './anchors.js';
import type { Verdicts } from './verdicts.js';

interface Argument extends Pick<Anchor, 'role' | 'isString'> {
  mention: Mention;
  thing: Thing;
}

/** The document with a mention for each argument of these additions, whether or not the model finds it. */
export function withAnchors(
  document: Document,
  added: readonly Addition[],
  kb: KnowledgeBase,
): Promise<Document> {
  const missed = added.flatMap(({ sentence, anchors }) => {
    const main = sentenceNumbers(document).get(sentence);
    if (main === undefined) return [];
    return anchors.flatMap((anchor) =>
      anchored(document, anchor, main) ? [] : (placeOf(document, anchor) ?? []),
    );
  });
  return withMentions(document, missed, kb);
}

function qualifierOf({ role: property, isString, mention, thing: { value } }: Argument): Qualifier {
  const words = value.type === 'quantity' ? value.amount.replace('+', '') : mention.text;
  return { property, value: isString ? { type: 'string', value: words } : value };
}

function evidenceOf(all: Argument[], main: number, { prose }: Document): PageFact['evidence'][number] {
  const named = all.filter(({ mention }) => mention.sentence !== TITLE);
  const numbers = [...new Set([main, ...named.map(({ mention }) => mention.sentence).sort((a, b) => a - b)])];
  const marks = named.map(({ role, mention: { sentence, start, end } }) =>
    traced({ sentence: numbers.indexOf(sentence), start, end, role }, prose.sentences[sentence]),
  );
  return {
    sentences: numbers.map((number) => at(prose.sentences, number).text),
    confidence: 1,
    marks: marks.sort((a, b) => a.sentence - b.sentence || a.start - b.start),
  };
}

/** The fact that an addition points at, while the document has its sentence and its things. */
export function addedFact(
  document: Document,
  { sentence, anchors, ended }: Addition,
  {
    property,
    propertyNames = {},
    conflicts = false,
  }: Pick<VerdictMessage, 'property' | 'propertyNames' | 'conflicts'>,
  kb: Pick<KnowledgeBase, 'own'> = {},
): PageFact | undefined {
  const main = sentenceNumbers(document).get(sentence);
  if (main === undefined) return undefined;
  const all = anchors.flatMap((anchor): Argument[] => {
    const mention = anchored(document, anchor, main);
    const thing = mention && document.things.get(mention);
    return thing ? [{ role: anchor.role, isString: anchor.isString, mention, thing }] : [];
  });
  const [first, second, ...others] = all;
  if (all.length < anchors.length || first?.thing.value.type !== 'entity' || !second) return undefined;
  const [{ id, label = id }, { value, hedge }] = [first.thing.value, second.thing];
  const qualifiers = [...others.map(qualifierOf), ...(hedge ? [hedge] : []), ...(ended ? [UNKNOWN_END] : [])];
  qualifiers.sort((a, b) => compareText(qualifierKey(a), qualifierKey(b)));
  const labelOf = (property: string): string => propertyNames[property] ?? property;
  const statement = { property: propertyOf(kb, property), value, qualifiers };
  return {
    id: factId(id, property, value, qualifiers),
    subject: { id, label },
    property,
    propertyLabel: labelOf(property),
    value,
    qualifiers: qualifiers.map((one) => ({ ...one, propertyLabel: labelOf(one.property) })),
    wikidata: wikidataStatus(statement, first.thing.item?.statements, conflicts),
    violations: [],
    evidence: [evidenceOf(all, main, document)],
  };
}

/** What reviewers added to a page that was read `withAnchors`. */
export function addedFacts(
  document: Document,
  verdicts: Pick<Verdicts, 'addedOn'>,
  kb?: KnowledgeBase,
): PageFact[] {
  return verdicts
    .addedOn(pageNodeId(document.page))
    .flatMap(({ given, ...addition }) => addedFact(document, addition, given, kb) ?? []);
}
