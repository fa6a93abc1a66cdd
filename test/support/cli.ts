import { spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { Fact } from '../../schemas/fact.js';
import { lock } from './lock.js';
import { scratchFolder, scratchRoot } from './scratch.js';

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const SAMPLE = {
  revisions: fromRoot('sample/revisions.jsonl'),
  edits: fromRoot('sample/edits.jsonl'),
  wikidata: fromRoot('sample/wikidata.json'),
};

export const linesOf = (path: string) => readFileSync(path, 'utf8').trim().split('\n');

interface Launch {
  env?: Record<string, string | undefined>;
  stdin?: string;
}

/** Starts the bundled command line in an empty folder, with none of the developer's own settings, and no starter. */
export function launch(args: string[], { env, stdin }: Launch = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^FACTSTREAM_(?!NATIVE_HOME)/.test(name));
  const child = spawn(process.execPath, [process.env.FACTSTREAM_TEST_CLI!, ...args], {
    cwd: scratchFolder(),
    env: { ...Object.fromEntries(inherited), FACTSTREAM_MODEL: 'none', ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.end(stdin);
  const ended = new Promise<typeof output & { code: number | null }>((resolve) =>
    child.on('close', (code) => resolve({ ...output, code })),
  );
  return { child, output, ended };
}

export const attempt = (args: string[], options?: Launch) => launch(args, options).ended;

/** The standard output of a command that must succeed. */
export async function factstream(args: string[], options?: Launch) {
  const { code, stdout, stderr } = await attempt(args, options);
  expect(code, stderr).toBe(0);
  return stdout;
}

export const parseFacts = (stdout: string) =>
  stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => Fact.parse(JSON.parse(line)));

export const statusOf = async (where: string[]) =>
  JSON.parse(await factstream(['status', '--json', ...where]));

/** One run of the demo on WebAssembly, shared by every test file: its data folder, output and model. */
export async function demo() {
  const [data, model] = [join(scratchRoot, 'demo'), join(scratchRoot, 'demo-model')];
  const output = join(scratchRoot, 'demo.txt');
  const release = await lock('demo');
  try {
    if (!existsSync(model)) {
      writeFileSync(output, await factstream(['demo', '--data', data, '--device', 'wasm']));
      await factstream(['model', 'export', model, '--data', data]);
    }
  } finally {
    release();
  }
  return { data, model, shown: readFileSync(output, 'utf8') };
}

/** The flags that run on the sample's knowledge base with the demo's model, held fixed. */
export async function fixedModel() {
  return ['--wikidata', SAMPLE.wikidata, '--model', (await demo()).model];
}
