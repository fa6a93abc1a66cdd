import type { Command } from 'commander';
import { assertReadable } from '../../../connectors/files/bytes.js';
import type { InputSettings } from '../../../connectors/files/input-settings.js';
import { action } from '../action.js';
import { extractWith } from '../extraction.js';
import { count } from '../format.js';
import { inputOptions } from '../input-options.js';
import { option, withOptions } from '../options.js';
import { readPageFile } from '../page-file.js';
import { print } from '../terminal.js';

export function addExtractCommand(program: Command): void {
  withOptions(program.command('extract'), [
    ...inputOptions(),
    option('--strict', 'exit 1 if a line is skipped'),
  ])
    .description("print a file's facts as JSON lines, and write nothing to the graph")
    .argument('<file>', 'JSON lines, an XML dump, wikitext or plain text; - is stdin')
    .action(
      action<InputSettings & { strict?: boolean }>(
        async ({ args: [file = ''], options, wiring, terminal: { logger } }) => {
          assertReadable(file);
          let skipped = 0;
          const skip = (line: number, reason: string): void => {
            skipped++;
            logger.warn(`Skipped ${file} line ${line}: ${reason}`);
          };
          const facts = await extractWith(wiring, (kb) =>
            readPageFile(file, options, { logger, kb: async () => kb }, skip),
          );
          for (const fact of facts) await print(JSON.stringify(fact));
          logger.info(
            `Found ${count(facts.length, 'fact')}${skipped ? `, and skipped ${count(skipped, 'line')}` : ''}`,
          );
          return options.strict && skipped ? 1 : 0;
        },
      ),
    );
}
