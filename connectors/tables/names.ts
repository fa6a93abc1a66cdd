import { groupBy } from '../../src/core/lists.js';
import { composed } from '../../src/core/unicode.js';
import { nameKey, withoutLegalForm } from '../../src/lang/en/names.js';
import type { OwnEntity } from './definitions.js';

/** The encoder leaves the "'s" out of a mention, also where it is part of the name. */
const keyOf = (name: string): string => nameKey(name.replace(/['’]s$/, ''));

type Index = Map<string, { entity: OwnEntity }[]>;

const bearersIn = (index: Index, key: string): OwnEntity[] => [
  ...new Set((index.get(key) ?? []).map(({ entity }) => entity)),
];

/** Finds a user's entities by their names and aliases. */
export class Names {
  readonly #exact: Index;
  readonly #keys: Index;
  readonly #bare: Index;

  constructor(entities: readonly OwnEntity[]) {
    const names = entities.flatMap((entity) =>
      [entity.label ?? entity.id, ...entity.aliases].map((name) => ({ entity, name, key: keyOf(name) })),
    );
    const keyed = names.filter(({ key }) => key);
    this.#exact = groupBy(names, ({ name }) => composed(name));
    this.#keys = groupBy(keyed, ({ key }) => key);
    this.#bare = groupBy(keyed, ({ key }) => withoutLegalForm(key));
  }

  exactly(name: string): OwnEntity[] {
    return bearersIn(this.#exact, composed(name));
  }

  /** In any letter case, or else with a legal form more or less. "Halm AB" and "Halm Oy" stay two firms. */
  loosely(name: string): OwnEntity[] {
    const key = keyOf(name);
    const [same, bare] = [bearersIn(this.#keys, key), withoutLegalForm(key)];
    if (same.length) return same;
    return bare === key ? bearersIn(this.#bare, key) : bearersIn(this.#keys, bare);
  }
}
