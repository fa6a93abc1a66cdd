import { bucket, NONE, type Bag, type View } from '../features.js';

/** Signed distance buckets lie in -12…12, and 13 says that the entity is not in the sentence. */
const DISTANCES = 26;

function distanceOf(token: number, anchor: number): number {
  return 12 + (anchor === NONE ? 13 : Math.sign(token - anchor) * bucket(Math.abs(token - anchor)));
}

/** For each token of the views, the rows that say how far it stands from the subject, and from the value. */
export function positionRows(views: readonly View[]): [subject: number, value: number][] {
  const rows: [number, number][] = [];
  for (const { subjectAt, valueAt, main, tokens } of views) {
    for (let token = 0; token < tokens.referents.length; token++)
      rows.push([distanceOf(token, subjectAt), (main ? 1 : 2) * DISTANCES + distanceOf(token, valueAt)]);
  }
  return rows;
}

/** A bag for each row, so that a token's two embeddings lie side by side and are not summed. */
export function positionPairs(views: readonly View[]): Bag[] {
  const bags: Bag[] = [];
  for (const [subject, value] of positionRows(views)) bags.push([subject], [value]);
  return bags;
}
