import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Tensors } from '../../connectors/tensors/index.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { bundleInto } from './bundle.js';

/** Makes the run's scratch folder, bundles the command line, and finds out whether the native tensor path can be tested. */
export default async function setup() {
  const scratch = mkdtempSync(join(tmpdir(), 'factstream-test-'));
  process.env.FACTSTREAM_TEST_SCRATCH = scratch;
  process.env.FACTSTREAM_TEST_CLI = await bundleInto(join(scratch, 'factstream'));
  const tensors = new Tensors('cpu', SILENT);
  const obstacle = await tensors.probe().then(
    () => undefined,
    (error: Error) => error.message,
  );
  await tensors.close();
  if (obstacle && process.env.CI === 'true') throw new Error(`CI tests both tensor paths, but ${obstacle}`);
  process.env.FACTSTREAM_TEST_NATIVE = obstacle ? '' : 'yes';
  return () => {
    rmSync(scratch, { recursive: true, force: true });
    if (obstacle) console.warn(`\nLeft out: the tests of native TensorFlow (${obstacle}).`);
  };
}
