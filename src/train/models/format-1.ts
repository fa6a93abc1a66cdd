/** All that is known of the models and the groups of format 1, whose reader is gone. */

import { z } from 'zod';
import { unpack } from '../../../schemas/codec.js';
import { Decoder, type DecoderChoice } from '../../../schemas/decoder.js';
import { GroupsMessage } from '../../../schemas/groups.js';
import { Manifest, ModelsMessage } from '../../../schemas/model.js';
import { digest } from '../../core/identity.js';
import { sortedUnion } from '../../core/lists.js';
import { chunksOf, keysOf } from './chunks.js';
import type { Log, LogRecord } from '../../core/ports/log.js';
import { parseMessage } from '../../log/topic-follower.js';

/** The `weights` of the starter that came with format 1. */
export const FORMER_STARTER = '6125e0fe5674ea16b299104117cefe2b';

/** A model of format 1. It can't run. */
export interface RetiredModel {
  /** The hash of its chunks' hashes, which is the same in a folder and in a log. */
  weights: string;
  profile: string;
  decoder: DecoderChoice;
  /** Its own and its base's. */
  properties: string[];
  /** Those that it has from its user's pages, and not only from the starter. */
  learned: string[];
}

export interface RetiredEpoch extends RetiredModel, Pick<Manifest, 'hash' | 'origin'> {
  epoch: number;
}

const Properties = z.array(z.object({ id: z.string() })).transform((all) => all.map(({ id }) => id));

const Spec = z.object({
  v: z.literal(1),
  profile: z.string(),
  properties: Properties,
  decoder: Decoder.pick({ method: true, constraints: true }),
  base: z.object({ spec: z.object({ properties: Properties }) }).optional(),
});

function retired(
  { profile, decoder, properties, base }: z.infer<typeof Spec>,
  chunks: string[],
): RetiredModel {
  const weights = digest(chunks.join());
  return {
    weights,
    profile,
    decoder,
    properties: sortedUnion([properties, base?.spec.properties ?? []]),
    learned: weights === FORMER_STARTER ? [] : properties,
  };
}

/** Of a model folder's two files. Nothing, unless they are of format 1. */
export function retiredModel(json: unknown, weights: Uint8Array): RetiredModel | undefined {
  const { data: spec } = Spec.safeParse(json);
  return spec && retired(spec, keysOf(chunksOf(weights)));
}

/** A message of format 1 has `retired` in the place of a manifest. */
export type ModelsRecord = Omit<ModelsMessage, 'v'> & { retired?: RetiredEpoch };

const AnyModelsMessage = z.discriminatedUnion('v', [
  ModelsMessage,
  ModelsMessage.extend({
    v: z.literal(1),
    manifest: Manifest.omit({ encoder: true }).extend({ spec: Spec }).optional(),
  }),
]);

export function readModelsRecord(record: LogRecord): ModelsRecord {
  const message = parseMessage(AnyModelsMessage, record);
  if (message.v === 2) return message;
  const { manifest, ...rest } = message;
  if (!manifest) return rest;
  const { hash, origin, spec, chunks } = manifest;
  return { ...rest, retired: { epoch: rest.epoch, hash, origin, ...retired(spec, chunks) } };
}

const GroupsHead = GroupsMessage.extend({ v: z.literal([1, 2]), groups: z.unknown().optional() });

const AnyGroupsMessage = z.discriminatedUnion('v', [
  GroupsMessage,
  GroupsMessage.omit({ groups: true }).extend({ v: z.literal(1) }),
]);

/** The page and the version of a value of the `groups` topic, in either format. */
export const groupsHead = (value: Uint8Array): Omit<GroupsMessage, 'v' | 'groups'> =>
  unpack(GroupsHead, value);

/** One of format 1 teaches nothing, but still displaces its page's older versions, as a removal must. */
export const readGroups = (value: Uint8Array): GroupsMessage => ({
  ...unpack(AnyGroupsMessage, value),
  v: 2,
});

/** Whether the `groups` topic begins with labels of format 1, which is how a log with no model shows its age. */
export async function hasFormerGroups(log: Log): Promise<boolean> {
  for await (const { value } of log.scan('groups')) {
    try {
      const { v, groups } = unpack(GroupsHead, value);
      if (v === 1 || groups) return v === 1;
    } catch {
      // The trainer makes a dead letter of it.
    }
  }
  return false;
}
