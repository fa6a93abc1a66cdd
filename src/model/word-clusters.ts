import clusters from './word-clusters.json' with { type: 'json' };

/** A word's place among words of like meaning. Zero stands for a word that has none. */
export interface Clusters {
  coarse: number;
  fine: number;
}

export const NO_CLUSTERS: Clusters = { coarse: 0, fine: 0 };

let byWord: Map<string, Clusters> | undefined;

function index(): Map<string, Clusters> {
  let fine = 0;
  return new Map(
    clusters.flatMap((groups, i) =>
      groups.flatMap((words) => {
        const own = { coarse: i + 1, fine: ++fine };
        return words.split(' ').map((word) => [word, own] as const);
      }),
    ),
  );
}

/** The clusters are distilled from all-MiniLM-L6-v2. Stored models depend on their numbers, so they never change. */
export function clustersOf(word: string): Clusters {
  return (byWord ??= index()).get(word) ?? NO_CLUSTERS;
}
