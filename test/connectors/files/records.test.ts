import { expect, test } from 'vitest';
import { readJsonLines } from '../../../connectors/files/records.js';
import { MAX_MESSAGE_BYTES } from '../../../schemas/topics.js';
import { scratchFile } from '../../support/scratch.js';

test.each([
  ['is not UTF-8 text', Buffer.from('{}\n{"name":"Café"}', 'latin1')],
  ['is too long', `{}\n${'{}'.padEnd(MAX_MESSAGE_BYTES + 1)}`],
])('refuses a line that %s', async (reason, content) => {
  await expect(readJsonLines(scratchFile('gold.jsonl', content))).rejects.toThrow(`line 2 ${reason}`);
});
