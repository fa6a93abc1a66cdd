import { memoize, uniqBy } from 'es-toolkit';
import type { PageFact } from '../../../schemas/fact.js';
import type { EntityValue, Value } from '../../../schemas/value.js';
import { factId } from '../../../src/core/identity.js';
import { at } from '../../../src/core/lists.js';
import type { PageWrite } from '../../../src/core/ports/graph.js';
import { Random } from '../../../src/core/random.js';
import { zipf } from '../draws.js';
import { firm, person } from '../entities/invented-names.js';

/** The facts of 831 real pages had 129 properties, and three in ten of their entities had no item. */
const PROPERTIES = 129;
const KINDS = ['person', 'organization', 'place', 'work', 'other'] as const;
const FORMS = ['', '', ' Inc.'];

const propertyOf = memoize((rank: number) => ({ property: `P${rank}`, propertyLabel: `relation ${rank}` }));

/** A firm is spelt in two ways, which the graph joins. */
function described(entity: Omit<EntityValue, 'type'>, random: Random): EntityValue & { label: string } {
  const n = Number(entity.id.slice(1));
  if (n % 10 === 3) return firm(n, random.pick(FORMS));
  if (n % 10 === 6 || n % 10 === 9) return person(n);
  const aliases = n % 5 === 0 ? [`No. ${n}`] : [];
  return {
    type: 'entity',
    id: entity.id,
    label: entity.label ?? '',
    kind: at(KINDS, n % KINDS.length),
    aliases,
  };
}

function asBuiltFact(
  fact: PageFact,
  { id, label, kind, aliases }: PageFact['subject'],
  random: Random,
): PageFact {
  const valueOf = (value: Value): Value => (value.type === 'entity' ? described(value, random) : value);
  const value = valueOf(fact.value);
  const { property, propertyLabel } =
    value.type === 'entity' ? propertyOf(zipf(random, PROPERTIES + 1)) : fact;
  const qualifiers = fact.qualifiers.map((one) => ({ ...one, value: valueOf(one.value) }));
  const stated = { subject: { id, label, kind, aliases }, property, propertyLabel, value, qualifiers };
  return { ...fact, ...stated, id: factId(id, property, value, qualifiers) };
}

/** The same pages as a builder writes them: with kinds, aliases, names that have no item, and many properties. */
export function* asBuilt(writes: Iterator<PageWrite, never>): Generator<PageWrite, never> {
  for (;;) {
    const write = writes.next().value;
    const seed = (id: string): Random => new Random(parseInt(id.slice(0, 7), 16));
    const subject = described(at(write.facts, 0).subject, new Random(0));
    const facts = write.facts.map((fact) => asBuiltFact(fact, subject, seed(fact.id)));
    yield { ...write, facts: uniqBy(facts, ({ id }) => id) };
  }
}
