import type { Command } from 'commander';
import { writeModelFolder } from '../../../../connectors/files/model-folder.js';
import {
  NATIVE_SOURCES,
  setUpNative,
  type NativeSource,
} from '../../../../connectors/tensors/setup-native.js';
import { installGpuRuntime } from '../../../../connectors/onnx/runtime.js';
import { Tensors } from '../../../../connectors/tensors/index.js';
import { awaitingSuccessor, droppedBy, currentModel, standInFor } from '../../../train/models/succession.js';
import { readModelHistory } from '../../../train/models/history.js';
import { ModelRegistry } from '../../../train/models/registry.js';
import { UsageError } from '../../../core/ports/errors.js';
import { action } from '../action.js';
import { modelTable } from '../../format.js';
import { option, wholeNumber, withOptions } from '../options.js';
import { print } from '../terminal.js';

export function addModelCommands(program: Command): void {
  const model = program.command('model').description('list, export and roll back models');
  withOptions(model.command('list'), [option('--json', "print a JSON array, with each round's whole report")])
    .description('every model that has served, and every round that was refused')
    .action(
      action<{ json?: boolean }>(async ({ options, wiring }) => {
        const { entries } = await readModelHistory(await wiring.existingLog());
        await print(options.json ? JSON.stringify(entries) : modelTable(entries) || 'There is no model yet');
      }),
    );

  model
    .command('rollback')
    .description('make an earlier model serve again, as a new epoch')
    .argument('[epoch]', 'one whose weights are kept (default: the one before)', wholeNumber(1))
    .action(
      action(async ({ command, wiring, terminal }) => {
        const [to] = command.processedArgs as (number | undefined)[];
        const { epoch, restores } = await new ModelRegistry(await wiring.existingLog()).rollBack(to);
        terminal.logger.info(
          `Model ${restores} serves again, as model ${epoch}. A builder will read every page anew`,
        );
      }),
    );

  model
    .command('accept')
    .description("make the starter the successor of an earlier factstream's model, with no training")
    .action(
      action(async ({ wiring, terminal: { logger } }) => {
        const models = new ModelRegistry(await wiring.existingLog());
        const state = await models.state();
        const standIn = standInFor(state, () => wiring.model.starter());
        if (standIn) await models.standIn(standIn);
        const [epoch, serving] = [await models.accept(), await models.serving()];
        if (!epoch || !serving) throw new UsageError('No model is waiting for a successor');
        logger.info(`The starter serves, as model ${epoch}. A builder will read every page anew`);
        const dropped = droppedBy(serving.files.spec, state);
        if (dropped.length)
          logger.warn(`The facts of ${dropped.join(', ')} are retracted until a round learns them`);
      }),
    );

  model
    .command('export')
    .description('write the serving model as a folder for --model')
    .argument('<out>', 'the folder to write')
    .action(
      action(async ({ args: [out = ''], wiring, terminal }) => {
        const models = new ModelRegistry(await wiring.existingLog());
        const [state, files] = [
          await models.state(),
          await currentModel(models, () => wiring.model.starter()),
        ];
        if (!files) throw new Error('No model serves yet: "factstream run" trains one');
        writeModelFolder(out, files);
        const retired = awaitingSuccessor(state);
        if (!retired) return terminal.logger.info(`Wrote model ${state.epoch} to ${out}`);
        terminal.logger.warn(
          `Wrote the starter to ${out}, since model ${retired} is from an earlier factstream and has no successor yet`,
        );
      }),
    );

  withOptions(program.command('setup-native'), [
    option(
      '--from <source>',
      "conda-forge's libtensorflow (Linux, CPU), or TensorFlow's own download (CUDA or CPU)",
    )
      .choices(NATIVE_SOURCES)
      .default('conda-forge'),
  ])
    .description('install native TensorFlow, which trains several times faster than WebAssembly')
    .action(
      action<{ from: NativeSource }>(async ({ options, terminal: { logger } }) => {
        setUpNative(options.from, logger);
        await new Tensors('cpu', logger).probe();
      }),
    );

  withOptions(program.command('setup-gpu'), [
    option('--cuda', "also download ONNX Runtime's CUDA provider, for CUDA 12 and cuDNN 9 on Linux"),
  ])
    .description('install an ONNX Runtime that can run the encoder on a GPU')
    .action(action<{ cuda?: boolean }>(async ({ options }) => installGpuRuntime(options.cuda ?? false)));
}
