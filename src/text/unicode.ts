/** No name is longer, and normalizing a run of combining marks takes quadratic time. */
const LONGEST_NAME = 1024;

/** A name or a title in Unicode's composed form. */
export function composed(name: string): string {
  return name.length > LONGEST_NAME ? name : name.normalize();
}
