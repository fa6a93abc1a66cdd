import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openMiniLm } from '../../../connectors/tensors/minilm.js';
import { ENCODER_WIDTH, spanStates } from '../../../src/model/encoded-page.js';
import { cosine } from '../../../src/model/estimator/logistic.js';
import { attempt, factstream, linesOf, parseFacts, SAMPLE } from '../../support/cli.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';

const encode = await openMiniLm().catch((error) => {
  if (process.env.CI === 'true') throw error;
});

describe.skipIf(!encode)('MiniLM', () => {
  async function stateOf(word: string, text: string) {
    const [states, start] = [(await encode!([text])).get(text), text.indexOf(word)];
    return spanStates({ text, states, position: 0, section: '', mentions: [] }, [
      { start, end: start + word.length },
    ]);
  }

  test('each word gets its own state, also after a word of many pieces, and its sentence colours it', async () => {
    const [words, text] = [
      ['fished', 'from', 'the', 'bank', 'until', 'dusk'],
      'Noluster fished from the bank until dusk.',
    ];
    const elsewhere = await stateOf('bank', 'Her bank raised its fees.');
    const likeness = await Promise.all(
      words.map(async (word) => cosine(await stateOf(word, text), elsewhere)),
    );
    expect(words[likeness.indexOf(Math.max(...likeness))]).toBe('bank');
    expect(Math.max(...likeness)).toBeLessThan(0.95);
  });

  test('a sentence that is longer than the model can read still has a row for each word', async () => {
    const text = 'Velmarkish '.repeat(400);
    expect((await encode!([text])).get(text)).toHaveLength(400 * ENCODER_WIDTH);
  });

  test('a model that is trained with it finds facts, and says what to do on a machine without it', async () => {
    const [data, model] = [scratchFolder(), join(scratchFolder(), 'model')];
    const input = scratchFile('in.jsonl', linesOf(SAMPLE.revisions).slice(0, 40).join('\n'));
    const where = ['--data', data, '--wikidata', SAMPLE.wikidata];
    await factstream(['run', '--input', input, '--words', 'minilm', '--steps', '24', ...where]);
    expect(parseFacts(await factstream(['export', ...where])).length).toBeGreaterThan(80);
    await factstream(['model', 'export', model, ...where]);
    const without = await attempt(['extract', input, '--model', model], {
      env: { XDG_CACHE_HOME: scratchFolder() },
    });
    expect(without).toMatchObject({ code: 2, stderr: expect.stringContaining('setup-minilm') });
  });
});
