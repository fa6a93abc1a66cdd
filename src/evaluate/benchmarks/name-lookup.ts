import { groupBy, range, sum } from '../../core/lists.js';
import { argmax } from '../metrics.js';

interface Named {
  names: string[];
  label: number;
}

/**
 * A classifier that reads no text. It knows the labels that training gave these names together, or else each alone.
 * For names that it has never seen, it answers with class 0.
 */
export function nameLookup(train: readonly Named[], classes: number): (names: string[]) => number {
  const keysOf = (names: string[]): [string, ...string[]] => [
    JSON.stringify(names),
    ...names.map((name, i) => `${i} ${name}`),
  ];
  const seen = groupBy(
    train.flatMap(({ names, label }) => keysOf(names).map((key) => ({ key, label }))),
    ({ key }) => key,
  );
  const shareOf = (key: string, label: number): number => {
    const uses = seen.get(key) ?? [];
    return uses.filter((use) => use.label === label).length / (uses.length || 1);
  };
  return (names) => {
    const [tuple, ...singles] = keysOf(names);
    const keys = seen.has(tuple) ? [tuple] : singles;
    return argmax(range(classes).map((label) => sum(keys.map((key) => shareOf(key, label)))));
  };
}
