// Packs the tensor benchmark with Node and Dawn, for a Linux GPU machine with no network. See docs/devices.md.
// Usage: node scripts/gpu/pack.js [OUT.tar.xz]
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const NAME = 'factstream-gpu-bench';
const MOST_BYTES = 60e6;
/** Many GPU machines have the Vulkan driver and not its loader. */
const VULKAN_LOADERS = [
  '/usr/lib/chromium/libvulkan.so.1',
  '/usr/lib/x86_64-linux-gnu/libvulkan.so.1',
  '/usr/lib/aarch64-linux-gnu/libvulkan.so.1',
];
/** The bundled CommonJS modules expect these, and look for their WebAssembly in `__dirname`. */
const COMMON_JS = `import { createRequire as requireFrom } from 'node:module';
const [require, __filename, __dirname] = [requireFrom(import.meta.url), import.meta.filename, import.meta.dirname];`;

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

async function gather(folder) {
  const copy = (from, to) => cpSync(from, join(folder, to), { dereference: true });
  const copyAll = (from, ending) =>
    readdirSync(inRepository(from))
      .filter((file) => file.endsWith(ending))
      .forEach((file) => copy(inRepository(`${from}/${file}`), `bench/${file}`));

  await build({
    entryPoints: {
      main: inRepository('scripts/bench/tensors.js'),
      engine: inRepository('scripts/bench/tensors/engine.js'),
    },
    outdir: join(folder, 'bench'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: { js: COMMON_JS },
    logLevel: 'error',
  });
  copyAll('scripts/bench/tensors', '.py');
  copyAll('node_modules/@tensorflow/tfjs-backend-wasm/dist', '.wasm');
  for (const file of ['package.json', 'index.js', 'LICENSE.md', `dist/linux-${process.arch}/dawn.node`])
    copy(inRepository(`node_modules/webgpu/${file}`), `node_modules/webgpu/${file}`);
  for (const file of ['package.json', 'LICENSE']) copy(inRepository(file), file);
  copy(inRepository('scripts/gpu/run'), 'run');
  copy(process.execPath, 'bin/node');
  const loader = VULKAN_LOADERS.find((path) => existsSync(path));
  if (loader) copy(loader, 'lib/libvulkan.so.1');
  else console.warn('No libvulkan.so.1 was found to pack, so the GPU machine must have its own.');
}

if (process.platform !== 'linux')
  throw new Error('Pack on Linux: the archive holds the Node that runs this script');
const out = resolve(process.argv[2] ?? `${NAME}.tar.xz`);
const folder = join(mkdtempSync(join(tmpdir(), 'factstream-pack-')), NAME);
try {
  await gather(folder);
  execFileSync('tar', [
    '--create',
    '--use-compress-program',
    'xz -1',
    '--file',
    out,
    '-C',
    dirname(folder),
    NAME,
  ]);
} finally {
  rmSync(dirname(folder), { recursive: true });
}
const { size } = statSync(out);
console.log(`${out}: ${(size / 1e6).toFixed(1)} MB`);
if (size > MOST_BYTES) throw new Error(`The archive is over ${MOST_BYTES / 1e6} MB`);
