import { pack } from '../../schemas/codec.js';
import type { DecoderChoice } from '../../schemas/decoder.js';
import type { GroupsMessage, LabelledPage } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import { learnDecoder } from '../decode/learn.js';
import { withDecoder } from './models/registry.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { RoundOutcome } from './trainer.js';

export async function withLearnedDecoder(
  { model, decoderExamples }: RoundOutcome,
  { decoder = {}, seed }: { decoder?: DecoderChoice; seed: number },
  kb: KnowledgeBase,
): Promise<ModelFiles> {
  const chosen = withDecoder(model, decoder);
  return withDecoder(chosen, { learned: await learnDecoder(decoderExamples, chosen.spec, kb, seed) });
}

/** Pages as a round takes them, where there is no stream. */
export function sampleOf(pages: Iterable<LabelledPage>): Uint8Array[] {
  const version = { timestamp: new Date(0).toISOString(), revisionId: '0', kind: 'edit', epoch: 0 } as const;
  return Array.from(pages, (groups, i) =>
    pack({ v: 2, page: { source: 'corpus', pageId: String(i) }, version, groups } satisfies GroupsMessage),
  );
}
