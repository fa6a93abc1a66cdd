import type { PageFact } from '../../../schemas/fact.js';
import { isLocal } from '../../core/identity.js';
import { DATE_OF_BIRTH, PRECISION, timeLabel, timeParts } from '../../core/time.js';
import { en } from '../../lang/en/index.js';
import { storableText } from '../storable.js';
import { entitiesIn, type Named } from './entity-values.js';
import { entityKey, type EntityRecord } from './records.js';

/** Each claim is one of these words, a space, and its content. */
export type Topic = 'kind' | 'alias' | 'related' | 'born' | 'died' | 'founded';

const DATES: Record<string, Topic> = { [DATE_OF_BIRTH]: 'born', P570: 'died', P571: 'founded' };

export interface Sighting {
  named: NonNullable<EntityRecord['named']>;
  /** Sorted. */
  claims: string[];
}

const firstWord = ({ label = '' }: Named): string | undefined => en.nameKey(label).split(' ')[0];

/** What a fact says that may tell an entity from its namesakes. */
function* tellingClaims({
  subject,
  property,
  value,
  qualifiers,
}: PageFact): Generator<[Named, Topic, string]> {
  if (!isLocal(subject.id)) return;
  const topic = Object.hasOwn(DATES, property) ? DATES[property] : undefined;
  if (topic && value.type === 'time' && value.precision >= PRECISION.year && !qualifiers.length)
    yield [subject, topic, topic === 'founded' ? String(timeParts(value).year) : timeLabel(value)];
  if (value.type === 'entity' && isLocal(value.id) && firstWord(subject) === firstWord(value)) {
    yield [subject, 'related', entityKey(value.id)];
    yield [value, 'related', entityKey(subject.id)];
  }
}

/** What a page's facts say of each entity, by its key. Verdicts have no say, since they come after the page. */
export function sightingsOf(source: string, facts: readonly PageFact[]): Map<string, Sighting> {
  const seen = new Map<string, { label?: string; claims: Set<string> }>();
  const claim = ({ id }: Named, topic: Topic, content: string): unknown =>
    seen.get(id)?.claims.add(`${topic} ${storableText(content)}`);
  for (const fact of facts) {
    for (const entity of entitiesIn(fact)) {
      const { claims = new Set<string>(), label } = seen.get(entity.id) ?? {};
      seen.set(entity.id, { label: entity.label ?? label, claims });
      if (entity.kind) claim(entity, 'kind', entity.kind);
      for (const alias of entity.aliases ?? []) claim(entity, 'alias', alias);
    }
    for (const telling of tellingClaims(fact)) claim(...telling);
  }
  return new Map(
    [...seen].map(([id, { label, claims }]) => [
      entityKey(id),
      { named: isLocal(id) ? { id, label, source } : { id, label }, claims: [...claims].sort() },
    ]),
  );
}
