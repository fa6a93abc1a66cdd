import { writeFileSync } from 'node:fs';
import { inRepository } from '../workspace.js';
import { generatedPages } from './pages.js';

for (const [path, text] of Object.entries(await generatedPages())) writeFileSync(inRepository(path), text);
