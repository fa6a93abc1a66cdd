import type { ModelFiles, ModelSpec } from '../../../schemas/model.js';
import { decodeModel, encodeModel } from '../../core/model/files.js';
import { withDecoder, type ModelRegistry, type ModelsState } from './registry.js';
import { growModel } from '../../core/model/weights.js';
import { Random } from '../../core/random.js';
import type { RetiredModel } from './format-1.js';

/** A model that the user names. */
export interface StartingModel {
  files: ModelFiles;
  /** The `weights` of the retired model that the same name used to mean. */
  formerly?: string;
  /** What identifies it, where its files are made anew at each start. */
  origin?: string;
  /** What the user should know if it is used. */
  warning?: string;
}

/** Those of `properties` that a model can't find. */
export function lacking({ properties: known }: ModelSpec, properties: readonly string[]): string[] {
  return properties.filter((id) => !known.some((one) => one.id === id));
}

/** The properties whose facts would go if a model took the retired one's place. Those that are not kept don't count. */
export function droppedBy(spec: ModelSpec, { retired, properties }: ModelsState): string[] {
  return lacking(spec, retired.at(-1)?.learned ?? []).filter((id) => properties?.includes(id) ?? true);
}

/** What a bare folder of a retired model opens as: the starter, with none but that model's properties. */
export function heldStarter(starter: ModelFiles, retired: RetiredModel, folder: string): StartingModel {
  const properties = starter.spec.properties.filter(({ id }) => retired.properties.includes(id));
  const held = encodeModel(growModel({ ...starter.spec, properties }, decodeModel(starter), new Random(0)));
  const untrained = lacking(starter.spec, retired.properties);
  return {
    files: withDecoder({ ...starter, ...held }, retired.decoder),
    formerly: retired.weights,
    origin: retired.weights,
    warning:
      `${folder} is a model of an earlier factstream, and can't run. The starter reads in its place, held to its properties` +
      (untrained.length
        ? `. These need training before any of their facts is found: ${untrained.join(', ')}`
        : ''),
  };
}

/** Whether the log's models descend from the one that `start` used to name, so that naming it again changes nothing. */
export function descendsFrom({ formerly }: StartingModel, { retired, origin }: ModelsState): boolean {
  const last = retired.at(-1);
  if (!last || last.origin !== origin) return false;
  return retired.some(
    (one) => one.weights === formerly && (one.weights === last.weights || one.hash === origin),
  );
}

/** The starter as it stands in for the newest model, if that one is retired. */
export function standInFor(
  { retired, epoch }: ModelsState,
  starter: () => ModelFiles,
): ModelFiles | undefined {
  const last = retired.at(-1);
  return last?.epoch === epoch ? withDecoder(starter(), last.decoder) : undefined;
}

/** The model that reads new edits. It publishes nothing. */
export async function currentModel(
  models: ModelRegistry,
  starter: () => ModelFiles,
): Promise<ModelFiles | undefined> {
  return standInFor(await models.state(), starter) ?? (await models.serving())?.files;
}

/** The retired epoch whose facts stand until a successor serves. */
export function awaitingSuccessor({ retired, epoch, standsIn }: ModelsState): number | undefined {
  return retired.at(-1)?.epoch === epoch ? epoch : standsIn;
}

export const ACCEPT_HINT = '"factstream model accept" has the starter read every page instead';

export function describeWait(retired: number): string {
  return (
    `Model ${retired} is from an earlier factstream, and can't run. Its facts stand until a successor is trained ` +
    'from the stored pages, and the starter reads new edits meanwhile'
  );
}
