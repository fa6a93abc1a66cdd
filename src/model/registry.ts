import { isDeepStrictEqual } from 'node:util';
import {
  ModelsMessage,
  ModelSpec,
  type Decoder,
  type DecoderChoice,
  type Manifest,
  type ModelFiles,
  type RoundReport,
} from '../../schemas/model.js';
import { digest } from '../facts/identity.js';
import { range } from '../lists.js';
import { UsageError } from '../ports/errors.js';
import type { Log } from '../ports/log.js';
import { serial } from '../serial.js';
import { parseMessage } from '../topic-follower.js';

/** Under a Kafka broker's default limit for a message. */
const CHUNK_BYTES = 900_000;
/** The weights of older models are trimmed from the log. */
export const MODELS_KEPT = 5;

export interface ServingModel {
  epoch: number;
  files: ModelFiles;
}

interface Published {
  epoch: number;
  manifest: Manifest;
  /** The epoch at which its weights first served, and the same for the model that those replaced. */
  first: number;
  replaced?: number;
}

function hashOf({ spec, weights }: ModelFiles): string {
  return digest(JSON.stringify(spec) + digest(weights));
}

export function withDecoder({ spec, weights }: ModelFiles, changes: Partial<Decoder>): ModelFiles {
  return { spec: { ...spec, decoder: { ...spec.decoder, ...changes } }, weights };
}

/** Models travel through the log: hashed chunks first, then a manifest, so a reader never sees half a model. */
export class ModelRegistry {
  readonly #inTurn = serial();
  #recent: Published[] = [];
  readonly #lineage = new Map<number, Omit<Published, 'epoch' | 'manifest'>>();
  #nextOffset = 0;
  #serving?: ServingModel;

  constructor(private readonly log: Log) {}

  /** The newest epoch in the log, or 0 before any model. */
  epoch(): Promise<number> {
    return this.#inTurn(async () => (await this.#newest())?.epoch ?? 0);
  }

  /** The newest model, verified. It stays the same object until another is published. */
  serving(): Promise<ServingModel | undefined> {
    return this.#inTurn(async () => {
      const newest = await this.#newest();
      if (newest && newest.epoch !== this.#serving?.epoch) {
        this.#serving = { epoch: newest.epoch, files: await this.#download(newest.manifest) };
      }
      return this.#serving;
    });
  }

  /** Makes `files` serve, unless the serving model is that one or was trained from it. */
  adopt(files: ModelFiles): Promise<void> {
    return this.#inTurn(async () => {
      const [origin, manifest] = [hashOf(files), (await this.#newest())?.manifest];
      if (manifest?.origin !== origin && manifest?.hash !== origin) await this.#publish(files, origin);
    });
  }

  /** Makes the serving model decode as the user has chosen, as a new epoch, unless it does already. */
  amend(choice: DecoderChoice): Promise<void> {
    return this.#inTurn(async () => {
      const serving = await this.#newest();
      if (!serving) return;
      const { epoch, manifest } = serving;
      const { decoder } = manifest.spec;
      if (isDeepStrictEqual(decoder, JSON.parse(JSON.stringify({ ...decoder, ...choice })))) return;
      await this.#publish(withDecoder(await this.#download(manifest), choice), manifest.origin, {
        amends: epoch,
      });
    });
  }

  /**
   * Makes an earlier model serve again, as a new epoch. By default that is the one that the serving model replaced,
   * so each rollback goes a step further back. The user's decoder and constraints stay.
   */
  rollBack(to?: number): Promise<{ epoch: number; restores: number }> {
    return this.#inTurn(async () => {
      const serving = await this.#newest();
      const target = this.#recent.findLast(({ epoch, first }) =>
        to === undefined ? first === serving?.replaced : epoch === to,
      );
      if (!target || !serving) {
        const kept = this.#recent.map(({ epoch }) => epoch).join(', ') || 'none';
        throw new UsageError(
          `There is no ${to === undefined ? 'earlier model' : `model ${to}`} to go back to. The log has the weights of: ${kept}`,
        );
      }
      if (target.first === serving.first) throw new UsageError(`Model ${target.epoch} serves already`);
      const [restores, { method, constraints }] = [target.first, serving.manifest.spec.decoder];
      const files = withDecoder(await this.#download(target.manifest), { method, constraints });
      // The origin stays, or the next start with the same --model would take this for another model, and replace it.
      return {
        epoch: await this.#publish(files, serving.manifest.origin, { restores }),
        restores,
      };
    });
  }

  /**
   * Stores a round's report, and its model if the gate passed it. Gives the epoch that then serves. A round that began
   * at epoch `since` is refused if other weights have come to serve meanwhile, as it was not measured against those.
   */
  record(files: ModelFiles, report: RoundReport, since?: number): Promise<number> {
    return this.#inTurn(async () => {
      const newest = await this.#newest();
      const isStale = since !== undefined && this.#lineage.get(since)?.first !== newest?.first;
      const round = { ...report, promoted: report.promoted && !isStale };
      if (round.promoted) return this.#publish(files, newest?.manifest.origin, { round });
      return this.#announce({ epoch: newest?.epoch ?? 0, round });
    });
  }

  async #newest(): Promise<Published | undefined> {
    for await (const record of this.log.read('models', this.#nextOffset)) {
      const { epoch, manifest, restores, amends } = parseMessage(ModelsMessage, record);
      if (manifest && epoch > (this.#recent.at(-1)?.epoch ?? 0)) {
        const lineage = this.#lineage.get(restores ?? amends ?? 0) ?? {
          first: epoch,
          replaced: this.#recent.at(-1)?.first,
        };
        this.#lineage.set(epoch, lineage);
        this.#recent = [...this.#recent, { epoch, manifest, ...lineage }].slice(-MODELS_KEPT);
      }
      this.#nextOffset = record.offset + 1;
    }
    return this.#recent.at(-1);
  }

  async #publish(
    given: ModelFiles,
    origin: string | undefined,
    cause: Pick<ModelsMessage, 'round' | 'restores' | 'amends'> = {},
  ): Promise<number> {
    // A reader hashes the spec as it parses it, with its keys in the schema's order.
    const files = { ...given, spec: ModelSpec.parse(given.spec) };
    const weights = Buffer.from(files.weights);
    const chunks = range(Math.ceil(weights.length / CHUNK_BYTES))
      .map((i) => weights.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES))
      .map((value) => ({ key: digest(value), value }));
    const offset = await this.log.append('model-chunks', chunks);
    const manifest = {
      hash: hashOf(files),
      origin,
      spec: files.spec,
      offset,
      chunks: chunks.map(({ key }) => key),
    };
    const epoch = await this.#announce({
      epoch: ((await this.#newest())?.epoch ?? 0) + 1,
      manifest,
      ...cause,
    });
    await this.#newest();
    const [oldest] = this.#recent;
    if (oldest) await this.log.trim('model-chunks', oldest.manifest.offset);
    return epoch;
  }

  async #announce(message: Omit<ModelsMessage, 'v' | 'at'>): Promise<number> {
    const value: ModelsMessage = { v: 1, at: new Date().toISOString(), ...message };
    await this.log.append('models', [
      { key: String(message.epoch), value: Buffer.from(JSON.stringify(value)) },
    ]);
    return message.epoch;
  }

  /** Chunks are matched by their hashes, since a retry or a second trainer may have put others among them. */
  async #download({ spec, offset, chunks, hash }: Manifest): Promise<ModelFiles> {
    const found = new Map<string, Buffer>();
    const wanted = new Set(chunks);
    for await (const { value } of this.log.read('model-chunks', offset)) {
      const key = digest(value);
      if (wanted.has(key) && found.set(key, value).size === wanted.size) break;
    }
    const files = { spec, weights: Buffer.concat(chunks.flatMap((key) => found.get(key) ?? [])) };
    if (hashOf(files) !== hash) {
      throw new UsageError(
        'The serving model is missing from the model-chunks topic: start from another with --model',
      );
    }
    return files;
  }
}
