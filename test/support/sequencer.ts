import { availableParallelism } from 'node:os';
import { relative } from 'node:path';
import { sortBy } from 'es-toolkit';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { mentions, TEST_FOLDER } from './mentions.js';

/** One more than the cores, since the files that use servers spend much of their time waiting. */
export const WORKERS = Math.min(availableParallelism() + 1, 6);

/** It trains the demo, which many others wait for. */
const FIRST = 'app/cli/sample';

/** Roughly how long the slow files take in a whole run on two cores. A wrong figure costs only time. */
const SECONDS: Record<string, number> = {
  'app/cli/sample': 160,
  'tools/drills': 160,
  'app/cli/server-deployment': 150,
  'connectors/neo4j/graph': 115,
  docs: 115,
  'monitor/prometheus': 100,
  'app/cli/drift': 100,
  'app/cli/starter': 85,
  'formats/formats': 135,
  'app/cli/bad-input': 70,
  'app/cli/embedded-deployment': 70,
  'connectors/tensors/devices': 70,
  'connectors/tensors/tensors': 70,
  'app/cli/tools': 60,
  'connectors/kafka/kafka-log': 55,
  'app/cli/live': 50,
  'train/round': 50,
  'app/web/page': 70,
  'app/web/page-on-neo4j': 45,
  'train/models/upgrade': 45,
  'app/cli/purge': 40,
  'app/cli/whole-chain': 40,
  'evaluate/learning': 40,
  'app/cli/constraints': 35,
  'app/cli/mediawiki': 35,
  'connectors/kafka/secured-broker': 35,
  'evaluate/benchmarks': 35,
  'app/cli/eval': 30,
  'connectors/embedded/graph': 30,
  'connectors/kafka/hosted-broker': 30,
};
const OTHERS_SECONDS = { isolated: 10, tidy: 1 };

function jobOf(file: TestSpecification) {
  const name = relative(TEST_FOLDER, file.moduleId).replace('.test.ts', '');
  const seconds = SECONDS[name] ?? OTHERS_SECONDS[file.project.name];
  return { file, name, seconds, needsNeo4j: mentions(file.moduleId, 'neo4jUri') };
}

/**
 * Starts the longest files first. Those that need Neo4j take turns, and a worker that waits for its turn is lost to
 * the run. So this plays the run through, and places each where the one before it should have ended.
 */
export class Sequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const waiting = sortBy((await super.sort(files)).map(jobOf), [
      ({ name }) => name !== FIRST,
      ({ needsNeo4j }) => !needsNeo4j,
      ({ seconds }) => -seconds,
    ]);
    const workersFreeAt = new Array<number>(WORKERS).fill(0);
    let neo4jFreeAt = 0;
    return files.map(() => {
      const now = Math.min(...workersFreeAt);
      const ready = waiting.findIndex(({ needsNeo4j }) => !needsNeo4j || neo4jFreeAt <= now);
      const [{ file, seconds, needsNeo4j }] = waiting.splice(Math.max(ready, 0), 1);
      workersFreeAt[workersFreeAt.indexOf(now)] = now + seconds;
      if (needsNeo4j) neo4jFreeAt = now + seconds;
      return file;
    });
  }
}
