import { pack } from '../../schemas/codec.js';
import type { GroupsMessage, LabelledPage } from '../../schemas/groups.js';
import type { DecoderChoice, ModelFiles } from '../../schemas/model.js';
import { learnDecoder } from '../decoding/learn.js';
import { withDecoder } from '../model/registry.js';
import type { RoundSettings } from '../model/training/settings.js';
import { UsageError } from '../ports/errors.js';
import { EMPTY_KNOWLEDGE_BASE, type KnowledgeBase } from '../ports/knowledge-base.js';
import type { RoundOutcome, Trainer } from '../ports/tensors.js';

export async function withLearnedDecoder(
  { model, decoderExamples }: RoundOutcome,
  { decoder = {}, seed }: { decoder?: DecoderChoice; seed: number },
  kb: KnowledgeBase,
): Promise<ModelFiles> {
  const chosen = withDecoder(model, decoder);
  return withDecoder(chosen, { learned: await learnDecoder(decoderExamples, chosen.spec, kb, seed) });
}

/** A model from one round of the stream's training, with no stream. */
export async function trainModel(
  pages: Iterable<LabelledPage>,
  trainer: Trainer,
  settings: RoundSettings,
  onProgress: (share: number) => void = () => undefined,
): Promise<ModelFiles> {
  const sample = Array.from(pages, (groups, i) => {
    const version = {
      timestamp: new Date(0).toISOString(),
      revisionId: '0',
      kind: 'edit',
      epoch: 0,
    } as const;
    return pack({
      v: 1,
      page: { source: 'corpus', pageId: String(i) },
      version,
      groups,
    } satisfies GroupsMessage);
  });
  const outcome = await trainer.train({ sample, settings }, onProgress);
  if (!outcome) throw new UsageError('The training texts are too few to teach any property');
  return withLearnedDecoder(outcome, settings, EMPTY_KNOWLEDGE_BASE);
}
