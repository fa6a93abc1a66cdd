import { existsSync, readdirSync, readFileSync, symlinkSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { createProgram } from '../src/app/cli/program.js';
import { generatedPages } from '../tools/reference/pages.js';
import { CLEAN_ENV, FACTSTREAM } from '../tools/workspace.js';
import { scratchFolder } from './support/scratch.js';

const read = (path: string) => readFileSync(path, 'utf8');
const FENCE = /^```(.*)\n([^]*?)^```$/gm;
const proseOf = (page: string) => read(page).replace(FENCE, '');

/** In the order of the README's table, which is the order that their examples build on each other. */
const MANUAL = [
  'README.md',
  ...read('README.md').match(/(?<=^\| \[.*\]\()docs\/\w+\.md/gm)!,
  'CONTRIBUTING.md',
];
const PAGES = [
  ...MANUAL,
  'CHANGELOG.md',
  ...['sample', 'starter', 'tools'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => /^[^.]*README\.md$/.test(path) && !path.includes('/.'))
      .map((path) => join(folder, path)),
  ),
];

function examplesOf(page: string) {
  const blocks = [...read(page).matchAll(FENCE)];
  return blocks.map(([, kind, code], i) => ({
    kind,
    code,
    output: blocks[i + 1]?.[1] === 'text output' ? blocks[i + 1][2] : undefined,
  }));
}

test.each(Object.entries(await generatedPages()))('%s is what "npm run docs" writes', (path, text) => {
  expect(read(path)).toBe(text);
});

test('the README lists every page of the manual', () => {
  const pages = readdirSync('docs').filter((name) => name.endsWith('.md'));
  expect(MANUAL).toEqual(expect.arrayContaining(pages.map((name) => `docs/${name}`)));
});

test('every link leads to a file, and to a heading of it', () => {
  const anchorsOf = (page: string) =>
    (proseOf(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('every source path that the manual names exists', () => {
  const paths = MANUAL.flatMap(
    (page) => proseOf(page).match(/(?<=`)(src|test|connectors|topologies)\/[\w/.-]*(?=`)/g) ?? [],
  );
  expect(paths.length).toBeGreaterThan(0);
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
});

const notRun = MANUAL.flatMap(examplesOf)
  .filter(({ kind }) => kind === 'sh no-run')
  .flatMap(({ code }) => code.match(/(?<=npx factstream |factstream factstream )[^<>|\n]+/g) ?? []);

test.each(notRun)('the command line accepts: %s', async (line) => {
  let isAccepted = false;
  const disarm = (command: Command): unknown =>
    command.commands.length ? command.commands.map(disarm) : command.action(() => void (isAccepted = true));
  const program = await createProgram();
  disarm(program);
  const words = line.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ''));
  await program.parseAsync(words, { from: 'user' });
  expect(isAccepted).toBe(true);
});

describe('the examples run, and print what the manual shows', () => {
  const cwd = scratchFolder();
  const options = {
    cwd,
    env: CLEAN_ENV,
    extendEnv: false,
    stdin: 'ignore',
    stripFinalNewline: false,
  } as const;
  const npx = `npx() { shift; "${process.execPath}" "${FACTSTREAM}" "$@"; }`;
  const runners = {
    sh: (code: string) => execa('bash', ['-eo', 'pipefail', '-c', `${npx}\n${code}`], options),
    js: (code: string) => execa(process.execPath, ['--input-type=module', '--eval', code], options),
  };

  beforeAll(() => {
    mkdirSync(join(cwd, 'node_modules'));
    const links = {
      sample: 'sample',
      'node_modules/factstream': '.',
      'node_modules/rxjs': 'node_modules/rxjs',
    };
    for (const [link, target] of Object.entries(links)) symlinkSync(resolve(target), join(cwd, link));
  });

  for (const page of MANUAL) {
    const examples = examplesOf(page).filter(({ kind }) => kind in runners);
    if (!examples.length) continue;
    test(page, async () => {
      for (const { kind, code, output } of examples) {
        const { stdout } = await runners[kind](code);
        if (output !== undefined) expect(stdout.trim(), code).toBe(output.trim());
      }
    });
  }
});
