// Packs the tensor benchmark with Node and Dawn, for a Linux GPU machine with no network.
import { ok } from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { inRepository, inScratch } from '../../workspace.js';

const NAME = 'factstream-gpu-bench';
const MOST_BYTES = 60e6;
const WASM = 'node_modules/@tensorflow/tfjs-backend-wasm/dist';
const DAWN = ['package.json', 'index.js', 'LICENSE.md', `dist/linux-${process.arch}/dawn.node`];
const COPIED = [
  'package.json',
  'LICENSE',
  'tools/bench/tensors/twin',
  ...DAWN.map((file) => `node_modules/webgpu/${file}`),
];
/** Many GPU machines have the Vulkan driver and not its loader. */
const VULKAN_LOADERS = ['chromium', 'x86_64-linux-gnu', 'aarch64-linux-gnu'].map(
  (name) => `/usr/lib/${name}/libvulkan.so.1`,
);
/** The bundled CommonJS modules expect these, and look for their WebAssembly in `__dirname`. */
const COMMON_JS = `import { createRequire as requireFrom } from 'node:module';
const [require, __filename, __dirname] = [requireFrom(import.meta.url), import.meta.filename, import.meta.dirname];`;
/** It takes the benchmark's options, of which a later --engines wins. */
const RUN = `#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
export LD_LIBRARY_PATH="\${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$here/lib"
exec "$here/bin/node" "$here/bench/main.js" --engines wasm,cpu,webgpu,cuda,torch-cpu,torch-cuda "$@"
`;

async function gather(folder: string): Promise<void> {
  const copy = (from: string, to: string): void =>
    cpSync(from, join(folder, to), { dereference: true, recursive: true });
  await build({
    entryPoints: ['main.js', 'engine.js'].map((name) => join(import.meta.dirname, name)),
    outdir: join(folder, 'bench'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: { js: COMMON_JS },
    logLevel: 'error',
  });
  for (const path of COPIED) copy(inRepository(path), path);
  for (const file of readdirSync(inRepository(WASM)))
    if (file.endsWith('.wasm')) copy(inRepository(WASM, file), `bench/${file}`);
  copy(process.execPath, 'bin/node');
  writeFileSync(join(folder, 'run'), RUN, { mode: 0o755 });
  const loader = VULKAN_LOADERS.find((path) => existsSync(path));
  if (loader) copy(loader, 'lib/libvulkan.so.1');
  else console.warn('No libvulkan.so.1 was found to pack, so the GPU machine must have its own.');
}

ok(process.platform === 'linux', 'Pack on Linux: the archive holds the Node that runs this script');
const out = resolve(process.argv[2] ?? `${NAME}.tar.xz`);
await inScratch(async (folder) => {
  await gather(join(folder, NAME));
  await execa`tar --create --use-compress-program ${'xz -1'} --file ${out} -C ${folder} ${NAME}`;
});
const { size } = statSync(out);
console.log(`${out}: ${(size / 1e6).toFixed(1)} MB`);
ok(size <= MOST_BYTES, `The archive is over ${MOST_BYTES / 1e6} MB`);
