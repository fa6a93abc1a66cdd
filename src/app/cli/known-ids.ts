import { UsageError } from '../../core/ports/errors.js';
import { isWikidataProperty } from '../../core/relations.js';
import type { Wiring } from '../wiring.js';

export interface IdOptions {
  property?: string[];
  subject?: string;
}

/** Throws `UsageError` for a flag's id that is neither of Wikidata's form nor in the user's tables. */
export function assertKnownIds(wiring: Wiring, { property = [], subject }: IdOptions): void {
  const isOwn = (table: 'entities' | 'relations', id: string): boolean =>
    wiring.knowledge.tables()?.[table].some((one) => one.id === id) ?? false;
  const unknown = property.find((id) => !isWikidataProperty(id) && !isOwn('relations', id));
  if (unknown !== undefined)
    throw new UsageError(`--property "${unknown}" must be an id such as P69, or a relation of --kb`);
  if (subject !== undefined && !/^Q\d+$/.test(subject) && !isOwn('entities', subject))
    throw new UsageError(
      `--subject "${subject}" must be an item id such as Q42, or an id of --kb; give a name with --title`,
    );
}
