import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const ours = (...folders) => `^(\\.\\./)+(${folders.join('|')})/`;
const inputOutput =
  '^(node:(fs|net|http|https|child_process)|kafkajs|neo4j-driver|@ladybugdb|@photostructure)';

/** The import rule: which layer may not see what. Only `src/cli` and the library entry wire the layers. */
const layer = (files, regex, message, ignores = []) => ({
  files,
  ignores,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { 'no-undef': 'off', eqeqeq: 'error' } },
  {
    files: ['{schemas,src,connectors,topologies,tools}/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // A synchronous store still answers its port with a promise, and `async` turns its throws into rejections.
      '@typescript-eslint/require-await': 'off',
    },
  },
  layer(['schemas/**'], '^\\.\\./', 'Schemas import nothing of ours.'),
  layer(
    ['src/**'],
    `${ours('connectors', 'topologies', 'app')}|${inputOutput}`,
    'The domain imports only schemas, and reaches the outside through ports.',
    ['src/cli/**', 'src/app/index.ts'],
  ),
  layer(
    ['connectors/**'],
    ours('topologies', 'src/app'),
    'Connectors know neither topologies nor the wiring.',
  ),
  layer(
    ['topologies/**'],
    `${ours('connectors', 'src/app')}|${inputOutput}`,
    'Topologies take their ports as arguments.',
  ),
);
