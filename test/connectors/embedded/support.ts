import { MOST_LOADS } from '../../../connectors/embedded/ladybug-checkpoints.js';
import type { Graph } from '../../../src/core/ports/graph.js';

/** Each small change that is read at once reaches LadybugDB by itself. */
export async function bringCheckpoint(graph: Graph): Promise<void> {
  for (let i = 0; i < MOST_LOADS; i++) await graph.markBuilt((await graph.state()).identity.built + 1);
}
