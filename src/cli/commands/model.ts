import type { Command } from 'commander';
import { writeModelFolder } from '../../../connectors/files/model-folder.js';
import { NATIVE_SOURCES, setUpNative, type NativeSource } from '../../../connectors/tensors/setup-native.js';
import { Tensors } from '../../../connectors/tensors/index.js';
import { setUpMiniLm } from '../../../connectors/tensors/minilm.js';
import { readModelHistory } from '../../model/history.js';
import { ModelRegistry } from '../../model/registry.js';
import { action } from '../action.js';
import { modelTable } from '../format.js';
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
    .command('export')
    .description('write the serving model as a folder for --model')
    .argument('<out>', 'the folder to write')
    .action(
      action(async ({ args: [out = ''], wiring, terminal }) => {
        const serving = await new ModelRegistry(await wiring.existingLog()).serving();
        if (!serving) throw new Error('No model serves yet: "factstream run" trains one');
        writeModelFolder(out, serving.files);
        terminal.logger.info(`Wrote model ${serving.epoch} to ${out}`);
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

  program
    .command('setup-minilm')
    .description('download the frozen encoder that --words minilm needs (500 MB)')
    .action(
      action(async ({ terminal: { logger } }) => {
        await setUpMiniLm();
        logger.info('MiniLM is ready');
      }),
    );
}
