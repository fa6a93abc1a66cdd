import { beforeAll, describe } from 'vitest';
import { wipe } from '../../connectors/neo4j/support.js';
import { neo4jUri } from '../../support/servers.js';
import { exploreOnEitherStore } from './explore.contract.js';
import { mendOnEitherStore } from './mend.contract.js';
import { monitorOnEitherStore } from './monitor.contract.js';
import { queryOnEitherStore } from './query.contract.js';
import { reviewOnEitherStore } from './review.contract.js';
import { executablePath, useSite } from './site.js';

describe.skipIf(!executablePath || !neo4jUri)('the web page, in Chromium, on Neo4j', () => {
  beforeAll(wipe);
  const site = useSite({ neo4j: neo4jUri });
  exploreOnEitherStore(site);
  queryOnEitherStore(site);
  reviewOnEitherStore(site);
  monitorOnEitherStore(site);
  mendOnEitherStore(site);
});
