import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { sitesOf } from '../../../src/app/sites.js';

const read = (name: string) => readFileSync(new URL(`../../../${name}`, import.meta.url), 'utf8');

test('in the container, a real wiki is linked against the real Wikidata, and not the sample’s', () => {
  const inImage = /FACTSTREAM_WIKIDATA=(\S+)/.exec(read('Dockerfile'))?.[1];
  const inCompose = parse(read('docker-compose.yml')).services.factstream.environment.FACTSTREAM_WIKIDATA;
  const { wikibase, dump } = sitesOf({ wiki: 'enwiki', wikidata: inCompose ?? inImage });
  expect([wikibase?.host, dump]).toEqual(['www.wikidata.org', undefined]);
});
