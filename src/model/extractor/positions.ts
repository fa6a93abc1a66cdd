import { range } from '../../lists.js';
import { bucket, NONE, type Bag, type View } from '../features.js';

/** Signed distance buckets lie in -12…12, and 13 says that the entity is not in the sentence. */
const DISTANCES = 26;

/** For each token, the rows that say how far it stands from the subject, and from the value. */
export function positionRows({ subjectAt, valueAt, main, tokens }: View): [subject: number, value: number][] {
  return range(tokens.bags.length).map((token) => {
    const distance = (anchor: number): number =>
      12 + (anchor === NONE ? 13 : Math.sign(token - anchor) * bucket(Math.abs(token - anchor)));
    return [distance(subjectAt), (main ? 1 : 2) * DISTANCES + distance(valueAt)];
  });
}

/** A bag for each row, so that a token's two embeddings lie side by side and are not summed. */
export function positionPairs(views: readonly View[]): Bag[] {
  return views.flatMap(positionRows).flatMap((rows) => rows.map((row) => [row]));
}
