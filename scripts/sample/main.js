import { writeFileSync } from 'node:fs';
import { generateSample } from './generate.js';

for (const [name, content] of Object.entries(generateSample())) {
  writeFileSync(new URL(`../../sample/${name}`, import.meta.url), content);
}
