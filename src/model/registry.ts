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
import { range, sortedUnion } from '../lists.js';
import { UsageError } from '../ports/errors.js';
import type { Log } from '../ports/log.js';
import { serial } from '../serial.js';
import { parseMessage, TopicFollower } from '../topic-follower.js';

/** Under a Kafka broker's default limit for a message. */
const CHUNK_BYTES = 900_000;
/** The weights of older models are trimmed from the log. */
export const MODELS_KEPT = 5;

export interface ServingModel {
  epoch: number;
  files: ModelFiles;
  /** If given, the facts of other properties are left out. */
  properties?: readonly string[];
}

interface Published extends Omit<ServingModel, 'files'> {
  manifest: Manifest;
  /** The epoch at which its weights first served, and the same for the model that those replaced. */
  first: number;
  replaced?: number;
}

function hashOf({ spec, weights }: ModelFiles): string {
  return digest(JSON.stringify(spec) + digest(weights));
}

/** A reader hashes the spec as it parses it, with its keys in the schema's order. */
function asRead(files: ModelFiles): ModelFiles {
  return { ...files, spec: ModelSpec.parse(files.spec) };
}

export function withDecoder({ spec, weights }: ModelFiles, changes: Partial<Decoder>): ModelFiles {
  return { spec: { ...spec, decoder: { ...spec.decoder, ...changes } }, weights };
}

/** Models travel through the log: hashed chunks first, then a manifest, so a reader never sees half a model. */
export class ModelRegistry {
  readonly #inTurn = serial();
  #recent: Published[] = [];
  readonly #lineage = new Map<number, Pick<Published, 'first' | 'replaced'>>();
  readonly #follower: TopicFollower;
  #serving?: ServingModel;
  /** The last choice, which the next epoch takes. */
  #properties?: readonly string[];

  constructor(private readonly log: Log) {
    this.#follower = new TopicFollower(log, 'models', (record) =>
      this.#add(parseMessage(ModelsMessage, record)),
    );
  }

  /** The newest epoch in the log, or 0 before any model. */
  epoch(): Promise<number> {
    return this.#inTurn(async () => (await this.#newest())?.epoch ?? 0);
  }

  /** The newest model, verified. It stays the same object until another is published. */
  serving(): Promise<ServingModel | undefined> {
    return this.#inTurn(async () => {
      const newest = await this.#newest();
      if (newest && newest.epoch !== this.#serving?.epoch) {
        const { epoch, manifest, properties } = newest;
        this.#serving = { epoch, files: await this.#download(manifest), properties };
      }
      return this.#serving;
    });
  }

  /** Makes `files` serve, unless the serving model is that one or was trained from it. */
  adopt(files: ModelFiles): Promise<void> {
    return this.#inTurn(async () => {
      const origin = hashOf(files);
      const serves = (newest?: Published): boolean =>
        newest?.manifest.origin === origin || newest?.manifest.hash === origin;
      while (!serves(await this.#newest())) await this.#publish(files, origin);
    });
  }

  /**
   * Has every later epoch keep only the facts of these properties, or with an empty list all facts. With no list, the
   * last choice stands. Gives the one that then does.
   */
  chooseProperties(chosen?: readonly string[]): Promise<readonly string[] | undefined> {
    return this.#inTurn(async () => {
      await this.#newest();
      const properties = chosen && sortedUnion([chosen]);
      if (properties && !isDeepStrictEqual(properties, this.#properties ?? []))
        await this.#announce({ epoch: this.#lastEpoch, properties });
      await this.#newest();
      return this.#properties;
    });
  }

  /** Makes the serving model follow the user's decoder and properties, as a new epoch, unless it does already. */
  amend(choice: DecoderChoice): Promise<void> {
    return this.#inTurn(async () => {
      for (let serving; (serving = await this.#newest());) {
        const { epoch, manifest, properties } = serving;
        const { decoder } = manifest.spec;
        const chosen: unknown = JSON.parse(JSON.stringify({ ...decoder, ...choice }));
        if (isDeepStrictEqual([decoder, properties], [chosen, this.#properties])) return;
        const files = withDecoder(await this.#download(manifest), choice);
        if (await this.#publish(files, manifest.origin, { amends: epoch })) return;
      }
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
      if (await this.#publish(files, serving.manifest.origin, { restores }))
        return { epoch: serving.epoch + 1, restores };
      throw new Error('Another model came to serve meanwhile: see "factstream model list", and try again');
    });
  }

  /**
   * Stores a round's report, and its model if the gate passed it. Gives the epoch that then serves. A round that began
   * at epoch `since` is refused if other weights have come to serve meanwhile, as it was not measured against those.
   */
  record(
    files: ModelFiles,
    report: RoundReport,
    since?: number,
  ): Promise<{ epoch: number; promoted: boolean }> {
    return this.#inTurn(async () => {
      const newest = await this.#newest();
      const isStale = since !== undefined && this.#lineage.get(since)?.first !== newest?.first;
      // An outage may have cut this very call short once its model was out.
      if (isStale && report.promoted && newest?.manifest.hash === hashOf(asRead(files)))
        return { epoch: newest.epoch, promoted: true };
      const round = { ...report, promoted: report.promoted && !isStale };
      if (!round.promoted) await this.#announce({ epoch: this.#lastEpoch, round });
      const promoted = round.promoted && (await this.#publish(files, newest?.manifest.origin, { round }));
      return { epoch: this.#lastEpoch, promoted };
    });
  }

  get #lastEpoch(): number {
    return this.#recent.at(-1)?.epoch ?? 0;
  }

  #add({ epoch, manifest, restores, amends, properties }: ModelsMessage): void {
    if (properties) this.#properties = properties.length ? properties : undefined;
    if (!manifest || epoch <= this.#lastEpoch) return;
    const lineage = this.#lineage.get(restores ?? amends ?? 0) ?? {
      first: epoch,
      replaced: this.#recent.at(-1)?.first,
    };
    this.#lineage.set(epoch, lineage);
    const published = { epoch, manifest, properties: this.#properties, ...lineage };
    this.#recent = [...this.#recent, published].slice(-MODELS_KEPT);
  }

  async #newest(): Promise<Published | undefined> {
    await this.#follower.catchUp();
    return this.#recent.at(-1);
  }

  /**
   * Claims the epoch after the last that was read. False if another process was first: its model stands, so no choice
   * overrides one that it has not seen, and the chunks lie in the order of the epochs, as trimming needs.
   */
  async #publish(
    given: ModelFiles,
    origin: string | undefined,
    cause: Pick<ModelsMessage, 'round' | 'restores' | 'amends'> = {},
  ): Promise<boolean> {
    const epoch = this.#lastEpoch + 1;
    const files = asRead(given);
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
    await this.#announce({ epoch, manifest, ...cause });
    await this.#newest();
    const [oldest] = this.#recent;
    if (oldest) await this.log.trim('model-chunks', oldest.manifest.offset);
    return this.#recent.some((each) => each.epoch === epoch && each.manifest.hash === manifest.hash);
  }

  async #announce(message: Omit<ModelsMessage, 'v' | 'at'>): Promise<void> {
    const value: ModelsMessage = { v: 1, at: new Date().toISOString(), ...message };
    await this.log.append('models', [
      { key: String(message.epoch), value: Buffer.from(JSON.stringify(value)) },
    ]);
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
