import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** The folders of `src`, from the bottom up. Each may import only those before it. oxlint finds cycles within one. */
const DOMAIN =
  'core lang parse link encode label extract decode log follow train graph monitor evaluate'.split(' ');

const ours = (...folders) => `^(\\.\\./)+(${folders.join('|')})/`;
const INPUT_OUTPUT =
  '^(node:(fs|net|http|https|child_process)|kafkajs|neo4j-driver|@ladybugdb|@photostructure)';
const OUTSIDE = `${ours('connectors', 'topologies')}|${INPUT_OUTPUT}`;

const forbid = (files, regex, message) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

export default defineConfig(
  { ignores: ['dist', 'docs/api'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { 'no-undef': 'off', eqeqeq: 'error' } },
  {
    files: ['{schemas,src,connectors,topologies,tools,examples}/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // A synchronous store still answers its port with a promise, and `async` turns its throws into rejections.
      '@typescript-eslint/require-await': 'off',
    },
  },
  forbid('schemas/**', '^\\.\\./', 'Schemas import nothing of ours.'),
  DOMAIN.map((folder, place) =>
    forbid(
      `src/${folder}/**`,
      `${ours(...DOMAIN.slice(place + 1), 'app')}|${OUTSIDE}`,
      'The domain imports only what lies below it, and reaches the outside through ports.',
    ),
  ),
  forbid(
    'connectors/**',
    ours('topologies', 'src/app'),
    'Connectors know neither topologies nor the wiring.',
  ),
  forbid(
    'topologies/**',
    `${ours('connectors', 'src/app')}|${INPUT_OUTPUT}`,
    'Topologies take their ports as arguments.',
  ),
  forbid('src/app/*.ts', '^\\./(cli|web)/', 'The wiring and the library know no front end.'),
  forbid('src/app/web/**', `${ours('cli')}|${OUTSIDE}`, 'The web server takes its ports as arguments.'),
);
