import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { mentions } from './mentions.js';

/** The first three have work to do while the demo is trained. The fourth is the longest, and needs the demo. */
const FIRST = ['cli/sample', 'neo4j/graph', 'kafka/kafka-log', 'cli/server-deployment'];

/** Orders the files so that few workers wait, for the demo or for their turn at Neo4j. */
export class Sequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => {
      const place = FIRST.findIndex((name) => moduleId.endsWith(`/${name}.test.ts`));
      if (place >= 0) return place;
      const startsProcesses = mentions(moduleId, 'node:child_process');
      return FIRST.length + (startsProcesses ? Number(mentions(moduleId, 'neo4jUri')) : 2);
    };
    const ranks = new Map(files.map((file) => [file, rank(file)]));
    return (await super.sort(files)).sort((a, b) => ranks.get(a)! - ranks.get(b)!);
  }
}
