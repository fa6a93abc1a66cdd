import type { Catalog, Entity } from 'factstream';

const TABLE: Entity[] = [
  { id: 'crm:17', label: 'Halm AB', aliases: ['Halm'], statements: [] },
  { id: 'crm:42', label: 'Nordvik Shipping', aliases: [], statements: [] },
];

const idsOf = (name: string): string[] =>
  TABLE.filter(({ label, aliases }) => label === name || aliases.includes(name)).map(({ id }) => id);

export const companies: Catalog = {
  version: '1',
  idsByName: (names) => names.map((name) => [name, idsOf(name)]),
  entities: (ids) => TABLE.filter(({ id }) => ids.includes(id)),
};
