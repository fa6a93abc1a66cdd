import { copyFileSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { inRepository } from '../../tools/workspace.js';

const { bin, imports, dependencies, optionalDependencies } = JSON.parse(
  readFileSync(inRepository('package.json'), 'utf8'),
);

/** These are plain JavaScript in many files. Every other library is loaded as it is installed. */
const INLINED = ['entities', 'es-toolkit', 'rxjs', 'wikibase-sdk', 'zod'];

/**
 * Lays the built package out in `folder` with its programs bundled, and gives the command line's path. Tests start
 * it hundreds of times, and Node spends most of a start on finding modules. The manual's examples and the drills run
 * it unbundled, as it ships.
 */
export async function bundleInto(folder: string): Promise<string> {
  const external = Object.keys({ ...dependencies, ...optionalDependencies }).filter(
    (name) => !INLINED.includes(name),
  );
  const programs: string[] = [bin.factstream, ...Object.values(imports)];
  await Promise.all(
    programs.map((program) =>
      build({
        entryPoints: [inRepository(program)],
        outbase: inRepository('dist'),
        outdir: join(folder, 'dist'),
        bundle: true,
        splitting: true,
        format: 'esm',
        platform: 'node',
        keepNames: true,
        external,
      }),
    ),
  );
  copyFileSync(inRepository('package.json'), join(folder, 'package.json'));
  for (const path of ['node_modules', 'sample', 'starter', 'dist/page'])
    symlinkSync(inRepository(path), join(folder, path));
  return join(folder, bin.factstream);
}
