import type { Statement } from '../../schemas/entity.js';
import type { PageCandidates } from '../../schemas/groups.js';
import type { Value } from '../../schemas/value.js';
import { INSTANCE_OF } from '../facts/classes.js';
import { groupBy } from '../lists.js';

/** For each name on a page, the ids of the items that are called so. */
export type Namesakes = ReadonlyMap<string, readonly string[]>;

/**
 * The statements, and each again with any referent of the page that bears its value's name. A link to a redirect that
 * the knowledge base does not know would otherwise be taught as a wrong value.
 */
export function withNamesakes(
  statements: readonly Statement[],
  page: PageCandidates,
  namesakes: Namesakes,
): Statement[] {
  const bearers = groupBy(
    page.referents
      .slice(1)
      .flatMap(({ value }) =>
        value.type === 'entity'
          ? (namesakes.get(value.label ?? '') ?? []).flatMap((id) => (id === value.id ? [] : [{ id, value }]))
          : [],
      ),
    ({ id }) => id,
  );
  const spellingsOf = (value: Value): Value[] => [
    value,
    ...((value.type === 'entity' && bearers.get(value.id)) || []).map((bearer) => bearer.value),
  ];
  return statements.flatMap(({ property, value, qualifiers: own }) => {
    const qualifiers = own.flatMap((qualifier) =>
      spellingsOf(qualifier.value).map((value) => ({ ...qualifier, value })),
    );
    // A class is called by common words, which are many other things' names.
    return (property === INSTANCE_OF ? [value] : spellingsOf(value)).map((value) => ({
      property,
      value,
      qualifiers,
    }));
  });
}
