import { Neo4jError, type Session } from 'neo4j-driver';
import { same } from '../../src/graph/changes.js';

const PROBE = 'UNWIND $types AS type CREATE ()-[r:$(type)]->() RETURN collect(type(r)) AS made';
const TYPES = ['SUBJECT', 'VALUE'];

/**
 * Whether one statement can create edges of many types. That came with Neo4j 5.26, whose early releases kept to the
 * first type that they were given, so it is tried out. Nothing is committed.
 */
export async function hasDynamicTypes(session: Session): Promise<boolean> {
  const bolt = await session.beginTransaction();
  try {
    for (const types of [TYPES, TYPES.toReversed()])
      if (!same((await bolt.run(PROBE, { types })).records[0]?.get('made'), types)) return false;
    return true;
  } catch (error) {
    if (error instanceof Neo4jError && /\.(Statement\.\w+|Security\.Forbidden)$/.test(error.code))
      return false;
    throw error;
  } finally {
    await bolt.close();
  }
}
