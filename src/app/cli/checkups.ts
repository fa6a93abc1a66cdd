import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { assertReadable } from '../../../connectors/files/bytes.js';
import {
  ACCEPT_HINT,
  awaitingSuccessor,
  descendsFrom,
  describeWait,
  currentModel,
} from '../../train/models/succession.js';
import { ModelRegistry } from '../../train/models/registry.js';
import { Monitor } from '../../monitor/monitor.js';
import { BUILDERS, type Log } from '../../core/ports/log.js';
import { count } from '../format.js';
import type { Wiring } from '../wiring.js';

const LEAST_FREE_BYTES = 2 ** 30;

export interface Finding {
  name: string;
  state: 'ok' | 'warning' | 'failed';
  detail: string;
  mend?: string;
}

interface Checkup {
  name: string;
  /** Throws if the dependency can't be used. A `mend` of its own makes it a warning, and nothing leaves it out. */
  look: () => Promise<{ detail: string; mend?: string } | undefined>;
  mend: string;
}

function checkFolder({ data }: Wiring): { detail: string; mend?: string } {
  let folder = resolve(data);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) throw new Error(`${folder} is a file`);
  accessSync(folder, constants.W_OK);
  const { bavail, bsize } = statfsSync(folder);
  const detail = `${data}${existsSync(data) ? '' : ' will be made'}, with ${((bavail * bsize) / 2 ** 30).toFixed(1)} GiB free`;
  return {
    detail,
    ...(bavail * bsize < LEAST_FREE_BYTES && { mend: 'Free some space: a full disk stops all writes' }),
  };
}

async function checkKnowledgeBase(wiring: Wiring): Promise<{ detail: string; mend?: string }> {
  const { dump, wikibase } = wiring.sites;
  if (dump !== undefined) assertReadable(dump);
  const tables = wiring.knowledge.tables();
  // Indexing a dump may take hours.
  if (dump !== undefined && !wikibase) return { detail: `the dump ${dump} can be read` };
  if (wikibase) {
    const { id } = (await (await wiring.services()).wikibaseSite()) ?? {};
    return { detail: `${id} answers at ${wikibase.href}` };
  }
  if (tables)
    return {
      detail: `the tables in ${wiring.knowledge.tablesFolder}, with ${count(tables.relations.length, 'relation')}`,
    };
  return (await wiring.knowledge.open('borrow')).fingerprint()
    ? { detail: "the data folder's index of a dump" }
    : {
        detail: 'none, so names stay unlinked and nothing is learned',
        mend: 'Pass --kb with your own tables, or --wikidata with a dump or the URL of a Wikibase',
      };
}

/** Each thing that the settings depend on. None makes a data folder. */
function checkups(wiring: Wiring): Checkup[] {
  const { kafka, neo4j, device = 'auto' } = wiring.settings;
  let log: Log | undefined;
  let monitor: Monitor | undefined;
  return [
    {
      name: 'data folder',
      look: async () => checkFolder(wiring),
      mend: 'Name a folder that you may write to, with --data',
    },
    {
      name: kafka ? 'Kafka' : 'log',
      mend: kafka
        ? "Start the brokers, and check --kafka, the TLS and SASL settings, and the brokers' advertised listeners"
        : 'Restore log.sqlite, or start in a new --data folder',
      async look() {
        if (!wiring.hasLog) return { detail: 'embedded, and made by the first run' };
        log = await wiring.log();
        return { detail: `${count((await log.progress('revisions', BUILDERS)).lag, 'revision')} waiting` };
      },
    },
    {
      name: neo4j ? 'Neo4j' : 'graph',
      mend: neo4j
        ? 'Start the server, and check --neo4j, --neo4j-user, --neo4j-password and --neo4j-database'
        : 'Run "npm rebuild @ladybugdb/core", which needs OpenSSL 3. If the file is damaged, move the files graph.lbug* away and run again',
      async look() {
        if (!neo4j && !existsSync(wiring.data))
          return import('../../../connectors/embedded/graph.js').then(() => ({
            detail: 'embedded, and made by the first run',
          }));
        const graph = await wiring.graphReader();
        const { pages, facts } = await graph.counts();
        monitor = log && new Monitor(log, graph);
        return { detail: `${count(pages, 'page')} and ${count(facts.active, 'active fact')}` };
      },
    },
    {
      name: 'knowledge base',
      look: () => checkKnowledgeBase(wiring),
      mend: 'Check --kb and --wikidata. A live one also needs --contact, and the network',
    },
    {
      name: 'wiki',
      mend: 'Check --wiki, --contact and the network',
      async look() {
        const wiki = wiring.settings.wiki === undefined ? undefined : (await wiring.services()).wiki;
        return wiki && { detail: `${(await wiki.identify()).id} answers` };
      },
    },
    {
      name: 'tensors',
      mend: ['cuda', 'webgpu'].includes(device)
        ? "Install the GPU's driver and libraries, or pass --device auto"
        : 'Run "factstream setup-native", or pass --device wasm',
      async look() {
        const detail = await wiring.tensors().probe();
        if (detail.includes('a software adapter'))
          return { detail, mend: "Install the GPU's Vulkan driver, or pass --device auto" };
        const isSlow = device === 'auto' && detail.startsWith('WebAssembly');
        return {
          detail,
          ...(isSlow && { mend: 'Run "factstream setup-native" to train several times faster' }),
        };
      },
    },
    {
      name: 'model',
      mend: 'Name a whole model with --model, or go back to an earlier one with "factstream model rollback"',
      async look() {
        const models = log && new ModelRegistry(log);
        const [state, named] = [await models?.state(), wiring.model.named()];
        const serving = models && (await currentModel(models, () => wiring.model.starter()));
        const isNamed = named && !(state && descendsFrom(named, state));
        const model = isNamed ? named.files : (serving ?? wiring.model.fallback());
        if (!model) return { detail: 'none, until the first training round' };
        const retired = !isNamed && state && awaitingSuccessor(state);
        if (retired) return { detail: describeWait(retired), mend: `Run with training, or ${ACCEPT_HINT}` };
        const name = isNamed ? wiring.settings.model : serving ? `model ${state?.epoch}` : 'the starter';
        return {
          detail: `${name}, with ${model.spec.properties.length} properties`,
          mend: isNamed ? named.warning : undefined,
        };
      },
    },
    {
      name: 'progress',
      mend: 'Mend the log and the graph first',
      async look() {
        if (!monitor) return undefined;
        const [{ deadLetters }, { workers, problems }] = [await monitor.status(), await monitor.health()];
        const mends = [...problems, ...(deadLetters ? ['See "factstream dead-letters list"'] : [])];
        return {
          detail: `${count(workers.length, 'worker')} running, and ${count(deadLetters, 'dead letter')}`,
          mend: mends.join('. ') || undefined,
        };
      },
    },
  ];
}

export async function* examine(wiring: Wiring): AsyncGenerator<Finding> {
  for (const { name, look, mend } of checkups(wiring)) {
    try {
      const seen = await look();
      if (seen) yield { name, state: seen.mend ? 'warning' : 'ok', ...seen };
    } catch (error) {
      yield { name, state: 'failed', detail: (error as Error).message.split('\n')[0] ?? '', mend };
    }
  }
}
