import PQueue from 'p-queue';
import type { ModelFiles } from '../../schemas/model.js';
import { UsageError } from '../core/ports/errors.js';
import type { SharedGraph } from '../core/ports/graph.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { Log } from '../core/ports/log.js';
import { decodePage } from '../decode/decode-page.js';
import type { ReadText } from '../graph/browse/marked-text.js';
import { parsePage, readPage } from '../graph/page-steps.js';
import type { JudgePorts } from '../graph/review/judge.js';
import { parseRevision } from '../parse/revision.js';
import { ModelRegistry } from '../train/models/registry.js';
import { currentModel } from '../train/models/succession.js';
import { lazyParts, lazyReading } from './reviewing.js';
import { asRevision } from './revisions.js';
import type { Wiring } from './wiring.js';

const MOST_WAITING = 3;

/** What the web page needs beyond the stores. Each part is opened when it is first asked for. */
export interface ReadingPorts extends Pick<JudgePorts, 'reading'> {
  knowledgeBase: () => Promise<KnowledgeBase>;
  /** The one that serves at the moment, or else the one that a run would start from. */
  model: () => Promise<ModelFiles | undefined>;
  /** Writes nothing. */
  read: (text: string) => Promise<ReadText>;
}

export function pageReader(wiring: Wiring, stores: { log: Log; graph: SharedGraph }): ReadingPorts {
  const [models, queue] = [new ModelRegistry(stores.log), new PQueue({ concurrency: 1 })];
  const { knowledgeBase, reader } = lazyParts(wiring);
  const model = async (): Promise<ModelFiles | undefined> =>
    (await currentModel(models, () => wiring.model.starter())) ??
    wiring.model.starting() ??
    wiring.model.fallback();

  async function read(text: string): Promise<ReadText> {
    const [files, kb] = [await model(), await knowledgeBase()];
    if (!files)
      throw new UsageError('No model serves yet: train one, or start the server with --model starter');
    const page = parsePage(parseRevision(JSON.stringify(asRevision(text))));
    const { document } = await readPage(page, files, { reader: reader(), kb });
    return { document, decoded: await decodePage(document, files.spec, kb) };
  }

  return {
    knowledgeBase,
    model,
    reading: lazyReading(wiring, stores, { knowledgeBase, reader }),
    async read(text) {
      if (queue.size >= MOST_WAITING)
        throw new UsageError('Other texts are still being read: try again in a moment');
      return queue.add(() => read(text));
    },
  };
}
