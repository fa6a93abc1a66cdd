import { writeFileSync } from 'node:fs';
import { inRepository } from '../workspace.js';
import { generateSample } from './generate.js';

for (const [name, content] of Object.entries(generateSample()))
  writeFileSync(inRepository('sample', name), content);
