import type { Command } from 'commander';
import { writeModelFolder } from '../../../connectors/files/model-folder.js';
import { NATIVE_SOURCES, setUpNative, type NativeSource } from '../../../connectors/tensors/setup-native.js';
import { Tensors } from '../../../connectors/tensors/index.js';
import { ModelRegistry } from '../../model/registry.js';
import { action } from '../action.js';
import { option, withOptions } from '../options.js';

export function addModelCommands(program: Command): void {
  program
    .command('model')
    .description('work with the serving model')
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
}
