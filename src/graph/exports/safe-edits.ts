import type { Entity, Statement } from '../../../schemas/entity.js';
import type { Fact } from '../../../schemas/fact.js';
import type { Qualifier, Value } from '../../../schemas/value.js';
import { declaredConstraints } from '../../decode/constraints/declared.js';
import { contradicts, valuesAgree } from '../../core/agreement.js';
import { valueKey } from '../../core/identity.js';
import { END_TIME, isBefore, PRECISION, START_TIME } from '../../core/time.js';

export type ProposedStatement = Pick<Fact, 'property' | 'value' | 'wikidata'> & { qualifiers: Qualifier[] };

/** The qualifiers that a command may add, or why there can be no command. */
export type Edit = { qualifiers: Qualifier[] } | { refusal: string };

const REFUSALS = {
  muddled: 'its dates are not those of one term',
  deprecated: 'Wikidata has deprecated the value',
  unread: 'Wikidata has "no value", "unknown value" or a value of another type for the property',
  gone: 'the knowledge base lacks the statement that it had when the page was read',
  second: 'the property takes one value, and Wikidata or another command has another',
  several: 'Wikidata has several statements of the value, and QuickStatements would take the last',
  spelling: 'Wikidata may write the value otherwise, and QuickStatements would add it again',
  otherTerm: 'QuickStatements would join it to a statement with other qualifiers, such as another term',
  nothingNew: 'Wikidata or another command has all of it that can be written',
};

/** Whether Wikidata would mean the same by both, or QuickStatements take one for the other: it ignores units. */
function mayBeSame(a: Value, b: Value): boolean {
  if (a.type === 'quantity' && b.type === 'quantity') return Number(a.amount) === Number(b.amount);
  if (a.type === 'string' && b.type === 'string')
    return a.value.trim().normalize() === b.value.trim().normalize() || Number(a.value) === Number(b.value);
  return valuesAgree(a, b);
}

/** Wikidata writes the year 1961 as 1961-00-00 or with any day of it, and QuickStatements compares the text. */
const hasOneSpelling = (value: Value): boolean => value.type !== 'time' || value.precision >= PRECISION.day;

function isOneTerm(qualifiers: readonly Qualifier[]): boolean {
  const valuesOf = (wanted: string): Value[] =>
    qualifiers.filter(({ property }) => property === wanted).map(({ value }) => value);
  const [[start, ...laterStarts], [end, ...laterEnds]] = [valuesOf(START_TIME), valuesOf(END_TIME)];
  return !laterStarts.length && !laterEnds.length && !(start && end && isBefore(end, start));
}

const disagree = (a: readonly Qualifier[], b: readonly Qualifier[]): boolean =>
  b.some((qualifier) => contradicts(a, qualifier));

/**
 * An item as a batch will leave it. QuickStatements finds a statement by its property and value alone, whatever its
 * rank or qualifiers, makes one if it finds none, and adds each qualifier that is not there to the letter. So a command
 * is safe only where it makes the value's first statement, or adds new properties to the only one.
 */
export class EditedItem {
  readonly #statements: (Statement & { isNew?: true })[];

  constructor(
    private readonly item: Entity,
    private readonly properties: ReadonlyMap<string, Entity>,
    /** All that the text says of the item, which shows where it has held a value more than once. */
    private readonly claims: readonly ProposedStatement[],
  ) {
    this.#statements = item.statements.map((statement) => ({ ...statement }));
  }

  /** Later claims meet what this one adds. */
  add(claim: ProposedStatement): Edit {
    const { property, value, qualifiers } = claim;
    const isRival = (other: Qualifier): boolean =>
      other.property === property && mayBeSame(other.value, value);
    if (!isOneTerm(qualifiers)) return { refusal: REFUSALS.muddled };
    if (this.item.deprecated?.some(isRival)) return { refusal: REFUSALS.deprecated };
    const [statement, another] = this.#statements.filter(isRival);
    if (another) return { refusal: REFUSALS.several };
    if (!statement) return this.#create(claim);
    if (valueKey(statement.value) !== valueKey(value) || !(statement.isNew || hasOneSpelling(value)))
      return { refusal: statement.isNew ? REFUSALS.nothingNew : REFUSALS.spelling };

    const lacking = qualifiers.filter(
      (one) => !statement.qualifiers.some((q) => q.property === one.property),
    );
    if (!isSameTerm(statement, claim, lacking, this.claims.filter(isRival)))
      return { refusal: REFUSALS.otherTerm };
    // A known fact was asked for, to give its statement a reference.
    if (!lacking.length && claim.wikidata !== 'known') return { refusal: REFUSALS.nothingNew };
    statement.qualifiers = [...statement.qualifiers, ...lacking];
    return { qualifiers: lacking };
  }

  #create({ property, value, qualifiers, wikidata }: ProposedStatement): Edit {
    if (this.item.unread?.includes(property)) return { refusal: REFUSALS.unread };
    if (wikidata === 'known' || wikidata === 'adds-qualifiers') return { refusal: REFUSALS.gone };
    const isSecond =
      this.#takesOne(property) && this.#statements.some((other) => other.property === property);
    // A fact that conflicts was asked for, to stand beside the other.
    if (isSecond && wikidata !== 'conflicts') return { refusal: REFUSALS.second };
    this.#statements.push({ property, value, qualifiers, isNew: true });
    return { qualifiers };
  }

  #takesOne(id: string): boolean {
    const property = this.properties.get(id);
    return (property ? declaredConstraints(property) : []).some(
      (constraint) => constraint.type === 'single-value' && !constraint.separators?.length,
    );
  }
}

function isSameTerm(
  { qualifiers: held, unread = [] }: Statement,
  { qualifiers }: ProposedStatement,
  lacking: readonly Qualifier[],
  proposals: readonly ProposedStatement[],
): boolean {
  if (disagree(held, qualifiers) || qualifiers.some(({ property }) => unread.includes(property)))
    return false;
  if (!lacking.length || !held.length) return true;
  if (!isOneTerm([...held, ...lacking])) return false;
  // With no qualifier in common, they are one term only if nothing tells of a second.
  return (
    lacking.length < qualifiers.length ||
    !proposals.some((other) => disagree(held, other.qualifiers) || disagree(qualifiers, other.qualifiers))
  );
}
