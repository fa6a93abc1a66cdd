import { execFile } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { StandIn } from '../../../tools/stand-in/index.js';
import { statusOf } from '../../support/cli.js';
import { scratchFolder } from '../../support/scratch.js';
import { CONTACT, itemJson } from '../../support/stand-in.js';

const MAIN = fileURLToPath(new URL('../../../dist/src/app/cli/main.js', import.meta.url));

test.skipIf(process.platform !== 'linux')(
  'under ulimit -v 4000000, run fetches, reads and writes a page, and says when the graph is too large',
  async () => {
    const standIn = new StandIn({ entities: [itemJson('Q1', 'Runa Holm'), itemJson('Q2', 'Lunsby')] });
    onTestFinished(() => standIn.close());
    standIn.wiki.edit({ title: 'Runa Holm', text: "'''Runa Holm''' was born in [[Lunsby]] in 1950." });
    const { wiki, wikidata, events } = await standIn.listen();
    const data = scratchFolder();
    const limited = (...args: string[]) =>
      promisify(execFile)(
        'sh',
        ['-c', 'ulimit -v 4000000 && exec "$@"', 'sh', process.execPath, MAIN, ...args],
        {
          env: { PATH: process.env.PATH, XDG_CACHE_HOME: scratchFolder(), FACTSTREAM_DATA: data },
        },
      );

    const sites = ['--wiki', wiki, '--wikidata', wikidata, '--events', events, '--contact', CONTACT];
    await limited('run', ...sites, '--since', '1h', '--coalesce-seconds', '0', '--drain', '--no-train');
    const status = await statusOf(['--data', data]);
    expect(status).toMatchObject({ pages: 1, deadLetters: 0 });
    expect(status.facts.active).toBeGreaterThan(0);

    truncateSync(join(data, 'graph.lbug'), 2 ** 31);
    await expect(limited('query', 'RETURN 1')).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining('raise "ulimit -v"'),
    });
  },
);
