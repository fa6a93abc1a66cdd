import { capitalize } from 'es-toolkit/string/capitalize';
import { EntityKind } from '../../schemas/value.js';
import type { Statements, Transaction } from '../cypher/store.js';

/** A label that the user has a constraint on is left to the user: it might refuse two people of one name. */
export function kindLabeller(tx: Statements, constrained: ReadonlySet<string>): Transaction['labelKinds'] {
  return async (entities) => {
    for (const kind of EntityKind.options) {
      const label = capitalize(kind);
      const lose = entities.filter(({ was, is }) => was === kind && is !== kind);
      await tx.each(`MATCH (n:Entity {id: $id}) REMOVE n:${label}`, lose);
      const gain = constrained.has(label) ? [] : entities.filter(({ is }) => is === kind);
      await tx.each(`MATCH (n:Entity {id: $id}) SET n:${label}`, gain);
    }
  };
}
