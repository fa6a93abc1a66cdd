import { readConstraints } from '../../connectors/files/constraints-file.js';
import { readModelFolder, readRetiredFolder } from '../../connectors/files/model-folder.js';
import type { DecoderChoice } from '../../schemas/decoder.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { Log } from '../core/ports/log.js';
import type { Logger } from '../core/ports/logger.js';
import { FORMER_STARTER } from '../train/models/format-1.js';
import { ModelRegistry } from '../train/models/registry.js';
import {
  awaitingSuccessor,
  currentModel,
  describeWait,
  heldStarter,
  type StartingModel,
} from '../train/models/succession.js';
import type { KnowledgeChoice } from './knowledge-choice.js';
import { packaged } from './package.js';
import type { Settings } from './settings.js';

interface Context {
  settings: Settings;
  logger: Logger;
  knowledge: KnowledgeChoice;
  hasLog: boolean;
  log(): Promise<Log>;
}

/** The model and the decoder that the settings choose. */
export class ModelChoice {
  #starter?: ModelFiles;
  #named?: StartingModel;

  constructor(private readonly context: Context) {}

  /** The model that ships in the package. */
  starter(): ModelFiles {
    return (this.#starter ??= readModelFolder(packaged('starter')));
  }

  /** The model that `--model` names. */
  named(): StartingModel | undefined {
    const { model = 'none' } = this.context.settings;
    return model === 'none' ? undefined : (this.#named ??= this.#readModel(model));
  }

  /** Its files, for a command that reads with them whatever serves. */
  starting(): ModelFiles | undefined {
    const named = this.named();
    if (named?.warning) this.context.logger.warn(named.warning);
    return named?.files;
  }

  #readModel(name: string): StartingModel {
    if (name === 'starter') return { files: this.starter(), formerly: FORMER_STARTER };
    const retired = readRetiredFolder(name);
    return retired ? heldStarter(this.starter(), retired, name) : { files: readModelFolder(name) };
  }

  /** The model for where none serves yet, and `--model` says nothing. */
  fallback(): ModelFiles | undefined {
    return this.context.settings.model === undefined ? this.starter() : undefined;
  }

  /** The model that `--model` names, or else the one that serves, or else the fallback. It publishes none. */
  async chosen(): Promise<ModelFiles | undefined> {
    const named = this.starting();
    if (named || !this.context.hasLog) return named ?? this.fallback();
    const models = new ModelRegistry(await this.context.log());
    const retired = awaitingSuccessor(await models.state());
    if (retired) this.context.logger.warn(describeWait(retired));
    return (await currentModel(models, () => this.starter())) ?? this.fallback();
  }

  /** What `--decoder` and `--constraints` ask. */
  async decoder(): Promise<DecoderChoice> {
    const { decoder: method, constraints: path } = this.context.settings;
    const relations = this.context.knowledge.tables()?.relations.map(({ id }) => id);
    return {
      ...(method && { method }),
      ...(path !== undefined && { constraints: await readConstraints(path, relations) }),
    };
  }
}
