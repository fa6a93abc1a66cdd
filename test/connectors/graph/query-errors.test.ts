import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { IN_MEMORY, openLadybugGraph } from '../../../connectors/embedded/ladybug-store.js';
import { openNeo4jGraph } from '../../../connectors/neo4j/graph.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import type { Graph } from '../../../src/core/ports/graph.js';
import { neo4jUri } from '../../support/servers.js';

const STORES: Record<string, () => Promise<Graph>> = {
  LadybugDB: () => openLadybugGraph(IN_MEMORY),
  ...(neo4jUri && { Neo4j: () => openNeo4jGraph({ uri: neo4jUri! }) }),
};

describe.each(Object.entries(STORES))('an error in a query on %s', (_, open) => {
  let graph: Graph;
  beforeAll(async () => void (graph = await open()));
  afterAll(() => graph.close());

  it.each([
    ['MATCH (f:Fact)\nRETURN f.id\nORDR BY f.id', '"ORDR" in line 3'],
    ['\r\n/* Two\r\nlines */ MATCH (f:Fact)\r\n\tRETRN f.id', '"RETRN" in line 4'],
    ['\n        RETURN 1 AS x ORDR BY x', '"ORDR" in line 2'],
    ['RETURN "😀😀😀" AS x ORDR BY x', '"ORDR" in line 1'],
    ['WITH "😀😀😀" AS x\nRETURN "😀😀😀" AS y ORDR BY y', '"ORDR" in line 2'],
    ['MATCH (f:Fact\nRETURN f', '"RETURN" in line 2'],
    ['MATCH (f:Fact)\nWHERE f.id =\n\n', 'its end, in line 2'],
    ["MATCH (f:Fact {id: 'g'})\nRETURN g.id", '"g" in line 2'],
    ['MATCH (f:Fact)\nRETURN lenth(f.id)', '"lenth" in line 2'],
    ['MATCH (f:Fact)\nRETURN $absent', '"$absent" in line 2'],
    ['// Facts\nMACH (f:Fact)\nRETURN f', '"MACH" in line 2'],
    ["MATCH (f:Fact)\nWHERE f.id = 'a\nRETURN f", "' in line 2"],
  ])('%j names %s', async (cypher, place) => {
    const error = (await graph.query(cypher).catch((error: unknown) => error)) as Error;
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(place);
    expect(error.message).not.toContain('\n');
  });
});
