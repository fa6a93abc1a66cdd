import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { type Decoder, type DecoderChoice } from '../../../schemas/decoder.js';
import {
  type ModelsMessage,
  type Relabelling,
  ModelSpec,
  type Manifest,
  type ModelFiles,
  type RoundReport,
} from '../../../schemas/model.js';
import { digest } from '../../core/identity.js';
import { sortedUnion } from '../../core/lists.js';
import { readModelsRecord, type ModelsRecord, type RetiredEpoch } from './format-1.js';
import { UsageError } from '../../core/ports/errors.js';
import type { Log } from '../../core/ports/log.js';
import { TopicFollower } from '../../log/topic-follower.js';
import { chunksOf, EncoderStore, keysOf, readFiles } from './chunks.js';

/** The weights of older models are trimmed from the log. */
export const MODELS_KEPT = 5;

export interface ServingModel {
  epoch: number;
  files: ModelFiles;
  /** If given, the facts of other properties are left out. */
  properties?: readonly string[];
}

/** What the `models` topic tells of the newest epoch, and of the models of an earlier format. */
export interface ModelsState extends Pick<ModelsMessage, 'epoch' | 'standsIn' | 'relabelled'> {
  origin?: string;
  /** The last choice. */
  properties?: readonly string[];
  retired: readonly RetiredEpoch[];
}

interface Published extends Omit<ServingModel, 'files'>, Pick<ModelsState, 'origin' | 'standsIn'> {
  /** A retired model has none. */
  manifest?: Manifest;
  /** The epoch at which its weights first served, and the same for the model that those replaced. */
  first: number;
  replaced?: number;
}

function hashOf({ spec, weights }: Omit<ModelFiles, 'encoder'>): string {
  return digest(JSON.stringify(spec) + digest(weights));
}

/** A reader hashes the spec as it parses it, with its keys in the schema's order. */
function asRead(files: ModelFiles): ModelFiles {
  return { ...files, spec: ModelSpec.parse(files.spec) };
}

function manifestOf({ epoch, manifest }: Published): Manifest {
  if (!manifest) throw new UsageError(`Model ${epoch} is from an earlier factstream, and can't run`);
  return manifest;
}

function missingFrom(topic: string): UsageError {
  return new UsageError(
    `The serving model is missing from the ${topic} topic: start from another with --model`,
  );
}

export function withDecoder({ spec, ...files }: ModelFiles, changes: Partial<Decoder>): ModelFiles {
  return { spec: { ...spec, decoder: { ...spec.decoder, ...changes } }, ...files };
}

/** Models travel through the log: hashed chunks first, then a manifest, so a reader never sees half a model. */
export class ModelRegistry {
  readonly #queue = new PQueue({ concurrency: 1 });
  #recent: Published[] = [];
  readonly #lineage = new Map<number, Pick<Published, 'first' | 'replaced'>>();
  readonly #follower: TopicFollower;
  readonly #encoders: EncoderStore;
  #serving?: ServingModel;
  /** The last choice, which the next epoch takes. */
  #properties?: readonly string[];
  readonly #retired: RetiredEpoch[] = [];
  #relabelled?: Relabelling;

  constructor(private readonly log: Log) {
    this.#encoders = new EncoderStore(log);
    this.#follower = new TopicFollower(log, 'models', (record) => this.#add(readModelsRecord(record)));
  }

  /** The newest epoch in the log, or 0 before any model. */
  epoch(): Promise<number> {
    return this.#queue.add(async () => (await this.#newest())?.epoch ?? 0);
  }

  state(): Promise<ModelsState> {
    return this.#queue.add(async () => {
      const { epoch = 0, origin, standsIn } = (await this.#newest()) ?? {};
      const [properties, relabelled] = [this.#properties, this.#relabelled];
      return { epoch, origin, standsIn, properties, relabelled, retired: [...this.#retired] };
    });
  }

  /** The newest model, verified. It stays the same object until another is published. */
  serving(): Promise<ServingModel | undefined> {
    return this.#queue.add(async () => {
      const newest = await this.#newest();
      if (newest && newest.epoch !== this.#serving?.epoch) {
        const { epoch, properties } = newest;
        this.#serving = { epoch, files: await this.#download(newest), properties };
      }
      return this.#serving;
    });
  }

  /** Makes `files` serve, unless the serving model is that one or was trained from it. */
  adopt(files: ModelFiles, origin = hashOf(files)): Promise<void> {
    return this.#queue.add(async () => {
      const serves = (newest?: Published): boolean =>
        newest?.origin === origin || newest?.manifest?.hash === origin;
      while (!serves(await this.#newest())) await this.#publish(files, origin);
    });
  }

  /** Has `files` read new edits for the newest model, if that is still a retired one. */
  standIn(files: ModelFiles): Promise<void> {
    return this.#queue.add(async () => {
      for (let newest; (newest = await this.#newest()) && !newest.manifest;)
        await this.#publish(files, newest.origin, { standsIn: newest.epoch });
    });
  }

  /** Makes the model that stands in the successor, as a new epoch. Gives that epoch, unless none stood in. */
  accept(): Promise<number | undefined> {
    return this.#queue.add(async () => {
      for (let newest; (newest = await this.#newest())?.standsIn !== undefined && newest;) {
        const { epoch, origin } = newest;
        if (await this.#publish(await this.#download(newest), origin, { amends: epoch })) return epoch + 1;
      }
      return undefined;
    });
  }

  noteRelabelled(relabelled: Relabelling): Promise<void> {
    return this.#queue.add(async () => {
      await this.#newest();
      await this.#announce({ epoch: this.#lastEpoch, relabelled });
    });
  }

  /**
   * Has every later epoch keep only the facts of these properties, or with an empty list all facts. With no list, the
   * last choice stands. Gives the one that then does.
   */
  chooseProperties(chosen?: readonly string[]): Promise<readonly string[] | undefined> {
    return this.#queue.add(async () => {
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
    return this.#queue.add(async () => {
      for (let serving; (serving = await this.#newest());) {
        const { epoch, origin, standsIn, properties } = serving;
        const { decoder } = manifestOf(serving).spec;
        const chosen: unknown = JSON.parse(JSON.stringify({ ...decoder, ...choice }));
        if (isDeepStrictEqual([decoder, properties], [chosen, this.#properties])) return;
        const files = withDecoder(await this.#download(serving), choice);
        if (await this.#publish(files, origin, { amends: epoch, standsIn })) return;
      }
    });
  }

  /**
   * Makes an earlier model serve again, as a new epoch. By default that is the one that the serving model replaced,
   * so each rollback goes a step further back. The user's decoder and constraints stay.
   */
  rollBack(to?: number): Promise<{ epoch: number; restores: number }> {
    return this.#queue.add(async () => {
      const serving = await this.#newest();
      const target = this.#recent.findLast(({ epoch, first }) =>
        to === undefined ? first === serving?.replaced : epoch === to,
      );
      if (!target || !serving) {
        const kept =
          this.#recent.flatMap(({ epoch, manifest }) => (manifest ? epoch : [])).join(', ') || 'none';
        throw new UsageError(
          `There is no ${to === undefined ? 'earlier model' : `model ${to}`} to go back to. The log has the weights of: ${kept}`,
        );
      }
      const files = await this.#download(target);
      if (target.first === serving.first) throw new UsageError(`Model ${target.epoch} serves already`);
      const [restores, { method, constraints }] = [target.first, manifestOf(serving).spec.decoder];
      // The origin stays, or the next start with the same --model would take this for another model, and replace it.
      if (await this.#publish(withDecoder(files, { method, constraints }), serving.origin, { restores }))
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
    return this.#queue.add(async () => {
      const newest = await this.#newest();
      const isStale = since !== undefined && this.#lineage.get(since)?.first !== newest?.first;
      // An outage may have cut this very call short once its model was out.
      if (isStale && report.promoted && newest?.manifest?.hash === hashOf(asRead(files)))
        return { epoch: newest.epoch, promoted: true };
      const round = { ...report, promoted: report.promoted && !isStale };
      if (!round.promoted) await this.#announce({ epoch: this.#lastEpoch, round });
      const promoted = round.promoted && (await this.#publish(files, newest?.origin, { round }));
      return { epoch: this.#lastEpoch, promoted };
    });
  }

  get #lastEpoch(): number {
    return this.#recent.at(-1)?.epoch ?? 0;
  }

  #add({ epoch, manifest, retired, restores, amends, standsIn, properties, relabelled }: ModelsRecord): void {
    if (properties) this.#properties = properties.length ? properties : undefined;
    // A builder that is behind another must not undo its note that all is done.
    if (relabelled && !(this.#relabelled?.done && this.#relabelled.generation === relabelled.generation))
      this.#relabelled = relabelled;
    const model = manifest ?? retired;
    if (!model || epoch <= this.#lastEpoch) return;
    if (retired) this.#retired.push(retired);
    const lineage = this.#lineage.get(restores ?? amends ?? 0) ?? {
      first: epoch,
      replaced: this.#recent.at(-1)?.first,
    };
    this.#lineage.set(epoch, lineage);
    const published = {
      epoch,
      manifest,
      origin: model.origin,
      standsIn,
      properties: this.#properties,
      ...lineage,
    };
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
    cause: Pick<ModelsMessage, 'round' | 'restores' | 'amends' | 'standsIn'> = {},
  ): Promise<boolean> {
    const epoch = this.#lastEpoch + 1;
    const files = asRead(given);
    const encoder = await this.#encoders.write(files.spec.encoder, files.encoder);
    const chunks = chunksOf(files.weights);
    const offset = await this.log.append('model-weights', chunks);
    const manifest = {
      hash: hashOf(files),
      origin,
      spec: files.spec,
      offset,
      chunks: keysOf(chunks),
      encoder,
    };
    await this.#announce({ epoch, manifest, ...cause });
    await this.#newest();
    const oldest = this.#recent.find(({ manifest }) => manifest)?.manifest;
    if (oldest) await this.log.trim('model-weights', oldest.offset);
    return this.#recent.some((each) => each.epoch === epoch && each.manifest?.hash === manifest.hash);
  }

  async #announce(message: Omit<ModelsMessage, 'v' | 'at'>): Promise<void> {
    const value: ModelsMessage = { v: 2, at: new Date().toISOString(), ...message };
    await this.log.append('models', [
      { key: String(message.epoch), value: Buffer.from(JSON.stringify(value)) },
    ]);
  }

  async #download(published: Published): Promise<ModelFiles> {
    const { spec, offset, chunks, hash, encoder: stored } = manifestOf(published);
    const [weights] = await readFiles(this.log, 'model-weights', offset, [chunks]);
    if (!weights || hashOf({ spec, weights }) !== hash) throw missingFrom('model-weights');
    const encoder = await this.#encoders.read(spec.encoder, stored);
    if (!encoder) throw missingFrom('model-chunks');
    return { spec, weights, encoder };
  }
}
