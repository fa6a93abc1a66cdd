import { expect, onTestFinished, test, vi } from 'vitest';
import { nativeHome } from '../../../connectors/tensors/native-home.js';
import { openGraph, run } from '../../../src/app/index.js';
import { demo, linesOf, SAMPLE } from '../../support/cli.js';
import { logIn, WIKI_ID } from '../../support/mediawiki.js';
import { scratchFolder } from '../../support/scratch.js';
import { mediawikiUrl } from '../../support/servers.js';
import { CONTACT } from '../../support/stand-in.js';

const TITLE = 'Tove Noluster';
const [original, vandalised] = [...linesOf(SAMPLE.revisions), ...linesOf(SAMPLE.edits)]
  .map((line) => JSON.parse(line))
  .filter(({ title }) => title === TITLE)
  .map(({ text }) => `${text}\n[[Category:Geologists]]`) as [string, string];

test.skipIf(!mediawikiUrl)(
  'the graph follows a real MediaWiki through an edit, a hide, a move, a delete and a restore',
  async () => {
    vi.stubEnv('FACTSTREAM_NATIVE_HOME', nativeHome()).stubEnv('XDG_CACHE_HOME', scratchFolder());
    onTestFinished(() => void vi.unstubAllEnvs());
    const admin = await logIn(mediawikiUrl!);
    const data = scratchFolder();
    const settings = {
      data,
      wiki: mediawikiUrl,
      contact: CONTACT,
      requestsPerMinute: 6000,
      wikidata: SAMPLE.wikidata,
      model: (await demo()).model,
    };

    /** Catches up, and lists every birthplace that the graph has evidence for. */
    async function birthplaces() {
      const status = await run({
        ...settings,
        category: ['geologists'],
        property: ['P19'],
        backfill: true,
        train: false,
      });
      expect(status.deadLetters).toBe(0);
      const graph = await openGraph({ data });
      const rows = await graph
        .query(
          `MATCH (p:Page)<-[:ON_PAGE]-(e:Evidence)-[:SUPPORTS]->(:Fact)-[:VALUE]->(v:Entity) WHERE e.live OR e.text <> ''
         RETURN DISTINCT p.source AS source, p.title AS title, v.label AS town, e.live AS live ORDER BY town, live`,
        )
        .finally(() => graph.close());
      expect(rows.every(({ source }) => source === WIKI_ID)).toBe(true);
      return rows.map(({ title, town, live }) => `${title}: ${town}${live ? '' : ' (retired)'}`);
    }

    await admin.edit({ title: 'Out of scope', text: original.replace('Geologists', 'Others') });
    await admin.edit({ title: TITLE, text: original });
    expect(await birthplaces()).toEqual([`${TITLE}: Yarrowby`]);

    const vandal = await admin.edit({ title: TITLE, text: vandalised });
    expect(await birthplaces()).toEqual([`${TITLE}: Aldermere`, `${TITLE}: Yarrowby (retired)`]);

    await admin.edit({ title: TITLE, text: original });
    await admin.hide(vandal.revisionId);
    await admin.move(TITLE, `${TITLE} (geologist)`);
    expect(await birthplaces()).toEqual([`${TITLE} (geologist): Yarrowby`]);

    await admin.delete(`${TITLE} (geologist)`);
    expect(await birthplaces()).toEqual([`${TITLE} (geologist): Yarrowby (retired)`]);

    await admin.undelete(`${TITLE} (geologist)`);
    expect(await birthplaces()).toContain(`${TITLE} (geologist): Yarrowby`);
  },
);
