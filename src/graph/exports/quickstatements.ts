import type { Entity } from '../../../schemas/entity.js';
import type { Fact, WikidataStatus } from '../../../schemas/fact.js';
import type { Qualifier, Value } from '../../../schemas/value.js';
import { referenceProperty, revisionUrl } from '../browse/revision-url.js';
import { valueKey } from '../../core/identity.js';
import { isUnknownEnd } from '../../core/time.js';
import { compareText } from '../../core/version.js';
import { chunk, groupBy } from '../../core/lists.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import type { ExportContext } from './selection.js';
import { EditedItem, type ProposedStatement } from './safe-edits.js';

const [ITEM, PROPERTY] = [/^Q[1-9]\d*$/, /^P[1-9]\d*$/];
const ITEMS_AT_ONCE = 500;

const UNLESS_ASKED: Partial<Record<WikidataStatus, string>> = {
  known: 'Wikidata has it already (see --wikidata-status)',
  conflicts: 'it conflicts with Wikidata (see --wikidata-status)',
};
const NO_ITEM = 'a name in it has no item';
const INFERRED = 'it is inferred, so no source states it';
const UNWRITABLE = "the format can't write its property or value";

/** What a command needs of a fact, since all are held until their items are read. */
interface Candidate extends ProposedStatement, Pick<Fact, 'id' | 'confidence' | 'verdict'> {
  subject: string;
  reference: string[];
  /** Why each of its other qualifiers can't be written. */
  unwritten: string[];
}

/** The format has no escapes, so what could end a column, a command or a string, or open a comment, can't be written. */
function quoted(text: string): string | undefined {
  return /["|\p{Cc}\p{Zl}\p{Zp}]|\/\*|^\s*$/u.test(text) ? undefined : `"${text}"`;
}

function valueText(value: Value): string | undefined {
  switch (value.type) {
    case 'entity':
      return ITEM.test(value.id) ? value.id : undefined;
    case 'time':
      return `${value.time}/${value.precision}${value.calendarmodel ? '/J' : ''}`;
    case 'quantity': {
      const unit = value.unit === '1' ? '' : ITEM.test(value.unit) ? `U${value.unit.slice(1)}` : undefined;
      return unit !== undefined && /^[+-]?\d+(?:\.\d+)?$/.test(value.amount)
        ? `${value.amount}${unit}`
        : undefined;
    }
    case 'string':
      return quoted(value.value);
  }
}

function snak({ property, value }: Qualifier): string[] {
  const text = isUnknownEnd({ property, value }) ? 'somevalue' : valueText(value);
  return text && PROPERTY.test(property) ? [property, text] : [];
}

function obstacleTo(one: Qualifier): string | undefined {
  if (snak(one).length) return undefined;
  return one.value.type === 'entity' && !ITEM.test(one.value.id) ? NO_ITEM : UNWRITABLE;
}

function candidateOf(fact: Fact): Candidate {
  const { id, subject, property, value, qualifiers, wikidata, confidence, verdict, evidence } = fact;
  const [link] = evidence.flatMap((one) => revisionUrl(one) ?? []);
  const text = link && quoted(link.replaceAll('/*', '/%2A'));
  return {
    id,
    property,
    value,
    wikidata,
    confidence,
    verdict,
    subject: subject.id,
    qualifiers: qualifiers.filter((one) => !obstacleTo(one)),
    unwritten: qualifiers.flatMap((one) => obstacleTo(one) ?? []),
    reference: text ? [referenceProperty(link).replace('P', 'S'), text] : [],
  };
}

const precisionOf = ({ value }: Candidate): number => (value.type === 'time' ? value.precision : 0);

/** Of facts that can't all be written, the first is. */
const bestFirst = (a: Candidate, b: Candidate): number =>
  compareText(a.property, b.property) ||
  Number(b.verdict === 'accepted') - Number(a.verdict === 'accepted') ||
  precisionOf(b) - precisionOf(a) ||
  b.qualifiers.length - a.qualifiers.length ||
  b.confidence - a.confidence ||
  compareText(a.id, b.id);

/**
 * Items as they are now. QuickStatements can't find a statement that names a merged item by its successor, so such a
 * statement counts as unread.
 */
async function presentItems(kb: KnowledgeBase, ids: string[]): Promise<Map<string, Entity>> {
  const items = await kb.subjects(ids, new Date().toISOString());
  for (const [id, written] of await kb.entities(items.keys())) {
    const item = items.get(id);
    if (!item) continue;
    const values = new Set(written.statements.map(({ value }) => valueKey(value)));
    const parts = groupBy(item.statements, ({ value }) => values.has(valueKey(value)));
    const unread = [...(item.unread ?? []), ...(parts.get(false) ?? []).map(({ property }) => property)];
    items.set(id, { ...item, statements: parts.get(true) ?? [], unread });
  }
  return items;
}

/** Commands in QuickStatements' first format, an item's together: those that are safe beside what it holds now. */
export async function* quickStatementsOf(
  facts: AsyncIterable<Fact>,
  { selection, knowledgeBase, leaveOut }: ExportContext,
): AsyncGenerator<string> {
  const unasked = ({ wikidata }: ProposedStatement): string | undefined =>
    selection.wikidataStatus ? undefined : UNLESS_ASKED[wikidata];
  const candidates: Candidate[] = [];
  for await (const fact of facts) {
    const isLinked = ITEM.test(fact.subject.id) && fact.wikidata !== 'unlinked';
    const obstacle = fact.inferred ? INFERRED : isLinked ? obstacleTo(fact) : NO_ITEM;
    const reason = obstacle ?? unasked(fact);
    if (reason) leaveOut('fact', reason);
    // One that is not asked for may still tell of another term.
    if (!obstacle) candidates.push(candidateOf(fact));
  }
  const subjects = [...groupBy(candidates, ({ subject }) => subject)]
    .filter(([, claims]) => !claims.every(unasked))
    .sort(([a], [b]) => compareText(a, b));
  if (!subjects.length) return;

  const kb = await knowledgeBase();
  const properties = await kb.entities(new Set(candidates.map(({ property }) => property)));
  for (const some of chunk(subjects, ITEMS_AT_ONCE)) {
    const items = await presentItems(
      kb,
      some.map(([id]) => id),
    );
    for (const [id, claims] of some) {
      const item = items.get(id);
      const edited = item?.id === id ? new EditedItem(item, properties, claims) : undefined;
      for (const claim of claims.filter((one) => !unasked(one)).sort(bestFirst)) {
        const edit = edited?.add(claim) ?? {
          refusal: 'the knowledge base lacks its subject, or has merged it',
        };
        if ('refusal' in edit) {
          leaveOut('fact', edit.refusal);
          continue;
        }
        for (const reason of claim.unwritten) leaveOut('qualifier', reason);
        yield [id, ...snak(claim), ...edit.qualifiers.flatMap(snak), ...claim.reference].join('\t');
      }
    }
  }
}
