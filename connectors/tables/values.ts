import type { Kind } from '../../schemas/encoder.js';
import type { EntityValue, Value } from '../../schemas/value.js';
import { groupBy } from '../../src/core/lists.js';
import type { Relation } from '../../src/core/ports/knowledge-base.js';
import type { OwnEntity } from './definitions.js';
import { dateReader, numberReader, type CellReader } from './literals.js';
import { RowError } from './sheet.js';
import { numbersKind, type LiteralKind } from './years.js';

/** Reads one cell of a column, or throws `RowError`. */
export type ValueReader = (cell: string) => Value;

const DECLARE = "give the relation's object kind in relations.csv";
const NUMERIC = /(?<![\p{L}\d-])\d|^[+-]?(?:inf|infinity|∞)$/iu;

const valueOf = ({ id }: OwnEntity): EntityValue => ({ type: 'entity', id });
const isPlainNumber = (cell: string): boolean => /^\d+$/.test(cell);
const isRecentYear = (cell: string): boolean => /^(?:19|20)\d\d$/.test(cell);
const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Whether a cell is of a reader's type, if only ambiguously. */
function isReadBy(read: CellReader<Value>, cell: string): boolean {
  try {
    return read(cell) !== undefined;
  } catch (error) {
    if (error instanceof RowError) return true;
    throw error;
  }
}

function insisting(read: CellReader<Value>, expected: string): ValueReader {
  return (cell) => {
    const value = read(cell);
    if (!value) throw new RowError(`"${cell}" is not ${expected}`);
    return value;
  };
}

/** Reads the cells of `facts.csv`. A column holds one type of value for each relation, so its cells settle each other. */
export class Values {
  /** The words in qualifier columns that are no entity, such as a job's title. Each is its own id. */
  readonly terms = new Set<string>();
  readonly #byId: Map<string, OwnEntity>;
  readonly #byFoldedId: Map<string, OwnEntity[]>;
  readonly #byName: Map<string, OwnEntity[]>;
  readonly #byHeading = new Map<string, LiteralKind | undefined>();

  constructor(
    entities: readonly OwnEntity[],
    private readonly delimiter: string,
  ) {
    this.#byId = new Map(entities.map((entity) => [entity.id, entity]));
    this.#byFoldedId = groupBy(entities, ({ id }) => folded(id));
    this.#byName = groupBy(entities, ({ label = '' }) => folded(label));
  }

  /** By its id, or else by an id in another letter case or a name, where only one has that. */
  entity(cell: string): OwnEntity {
    const [one, rival] = this.#meanings(cell);
    if (!one) throw new RowError(`entities.csv has no id "${cell}"`);
    if (rival) throw new RowError(`"${cell}" may be ${one.id} or ${rival.id}: write the id`);
    return one;
  }

  objects(column: readonly string[], { id, label = '', property, value: declared }: Relation): ValueReader {
    const kind = declared ?? this.#literalKind(column, `${id} ${label} ${property}`);
    // Where ids are numbers, only the user can say which a column holds.
    const ids = declared ? [] : column.filter((cell) => isPlainNumber(cell) && this.#byId.has(cell));
    if (!ids.length || (!kind && !column.every(isRecentYear))) return this.#reader(column, kind, DECLARE);
    const entity = this.#reader(column);
    return (cell) => {
      if (!this.#byId.has(cell))
        throw new RowError(`entities.csv has no id "${cell}". If it is a date or a number, ${DECLARE}`);
      if (!kind) throw new RowError(`"${cell}" may be a year or an id: ${DECLARE}`);
      return entity(cell);
    };
  }

  /** A number is one here, though an entity has it for an id. `whole` is the column, with other relations' cells too. */
  qualifiers(column: readonly string[], heading: string, whole: readonly string[]): ValueReader {
    const plain = column.every(isPlainNumber) ? numbersKind(column, heading) : undefined;
    const own = plain ?? this.#literalKind(column, heading);
    const kind = own === 'year or number' ? (this.#kindOfWhole(whole, heading) ?? own) : own;
    if (kind || column.some((cell) => this.#byId.has(cell)))
      return this.#reader(column, kind, `put "year" or "number" in the heading "${heading}"`);
    return (cell) => {
      if (this.#meanings(cell).length) return valueOf(this.entity(cell));
      // Among numbers, "about 12.5" is a slip and no word, though its own relation has no other cell to show that.
      if (NUMERIC.test(cell) && this.#kindOfWhole(whole, heading))
        throw new RowError(`"${cell}" is not a date or a number, as most of the column "${heading}" is`);
      this.terms.add(cell);
      return { type: 'entity', id: cell };
    };
  }

  dates(column: readonly string[]): ValueReader {
    return insisting(dateReader(column), 'a date, such as 2019 or 2019-03-25');
  }

  #kindOfWhole(whole: readonly string[], heading: string): LiteralKind | undefined {
    if (!this.#byHeading.has(heading)) this.#byHeading.set(heading, this.#literalKind(whole, heading));
    return this.#byHeading.get(heading);
  }

  #meanings(cell: string): OwnEntity[] {
    const exact = this.#byId.get(cell);
    return exact ? [exact] : (this.#byFoldedId.get(folded(cell)) ?? this.#byName.get(folded(cell)) ?? []);
  }

  #reader(column: readonly string[], kind?: Kind | LiteralKind, remedy?: string): ValueReader {
    if (kind === 'year or number')
      return (cell) => {
        throw new RowError(`"${cell}" may be a year or a number: ${remedy}`);
      };
    if (kind === 'time') return this.dates(column);
    if (kind === 'quantity') return insisting(numberReader(column, this.delimiter), 'a number');
    return (cell) => valueOf(this.entity(cell));
  }

  /** What most of a column is, so that the odd cell is the one that gets named. Nothing for entities. */
  #literalKind(column: readonly string[], name: string): LiteralKind | undefined {
    if (column.every((cell) => this.#meanings(cell).length)) return undefined;
    const others = column.filter((cell) => isPlainNumber(cell) || !this.#meanings(cell).length);
    const [date, number] = [dateReader(others), numberReader(others, this.delimiter)];
    const numbers = others.filter((cell) => isReadBy(number, cell));
    const dates = others.filter((cell) => !isReadBy(number, cell) && isReadBy(date, cell));
    if (2 * (numbers.length + dates.length) < column.length) return undefined;
    return dates.length ? 'time' : numbersKind(numbers, name);
  }
}
