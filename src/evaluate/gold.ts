import { z } from 'zod';
import { EntityValue, Value } from '../../schemas/value.js';
import { parseRecord, type CorpusRecord } from './corpus-record.js';
import { valuesAgree } from '../core/agreement.js';
import { isLocal, valueKey } from '../core/identity.js';
import { groupBy } from '../core/lists.js';

const Named = EntityValue.extend({ id: z.string().default(''), aliases: z.array(z.string()).default([]) });
const GoldValue = z.union([Named, Value]);
type GoldValue = z.infer<typeof GoldValue>;
const property = z.string().trim().toUpperCase();

/** As much of the Fact format as scoring needs. */
const GoldFact = z.object({
  subject: Named.omit({ type: true }).refine(({ id, label }) => id || label, {
    error: 'it needs an id or a label',
  }),
  property,
  value: GoldValue,
  qualifiers: z.array(z.object({ property, value: GoldValue })).default([]),
});
type GoldFact = z.infer<typeof GoldFact>;

/** One subject, property and value, with the qualifiers of all its gold facts. */
export type GoldTriple = GoldFact;

const folded = (name = ''): string => name.trim().toLowerCase();
const namesOf = ({ label, aliases = [] }: { label?: string; aliases?: string[] }): string[] =>
  [label, ...aliases].map(folded).filter(Boolean);
const keyOf = (value: GoldValue): string =>
  value.type === 'entity' ? value.id || folded(value.label) : valueKey(value);

/** Items match by id or by a name, and dates at the coarser precision. */
export function matches(found: Value, gold: GoldValue): boolean {
  if (found.type !== 'entity' || gold.type !== 'entity') return valuesAgree(found, gold);
  return found.id === gold.id || namesOf(gold).includes(folded(found.label));
}

export class Gold {
  readonly triples: GoldTriple[];
  readonly #bySubject: Map<string, { triple: GoldTriple }[]>;

  constructor(lines: readonly CorpusRecord[]) {
    const facts = lines.map((line) => parseRecord(GoldFact, line, 'a fact'));
    const same = groupBy(
      facts,
      ({ subject, property, value }) => `${subject.id || folded(subject.label)} ${property} ${keyOf(value)}`,
    );
    this.triples = [...same.values()].flatMap(([first, ...others]) => {
      if (!first) return [];
      const qualifiers = [first, ...others].flatMap(({ qualifiers }) => qualifiers);
      return [
        {
          ...first,
          qualifiers: [
            ...new Map(qualifiers.map((one) => [`${one.property} ${keyOf(one.value)}`, one])).values(),
          ],
        },
      ];
    });
    const keyed = this.triples.flatMap((triple) =>
      [...new Set([triple.subject.id, ...namesOf(triple.subject)])].map((key) => ({ key, triple })),
    );
    this.#bySubject = groupBy(keyed, ({ key }) => key);
  }

  /** A subject is known by its name only where one side has no item for it. */
  of({ id, label }: { id: string; label: string }): GoldTriple[] {
    const named = this.#bySubject
      .get(folded(label))
      ?.filter(({ triple }) => isLocal(id) || !/^Q\d+$/.test(triple.subject.id));
    return [...new Set([...(this.#bySubject.get(id) ?? []), ...(named ?? [])].map(({ triple }) => triple))];
  }
}
