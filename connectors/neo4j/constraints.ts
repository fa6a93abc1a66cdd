import { UsageError } from '../../src/core/ports/errors.js';
import type { Neo4jStore } from './neo4j-store.js';

const LABELS = 'SHOW CONSTRAINTS YIELD labelsOrTypes RETURN labelsOrTypes[0] AS label';

/** None for a user who may not list constraints. A write that one refuses then says so. */
export async function constrainedLabels(store: Neo4jStore): Promise<string[]> {
  try {
    return (await store.administer<{ label: string }>(LABELS, 'READ')).map(({ label }) => label);
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}
