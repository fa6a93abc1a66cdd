import { InvalidArgumentError, type Command } from 'commander';
import { assertReadable } from '../../../connectors/files/bytes.js';
import { action } from '../action.js';
import { extractWith } from '../extraction.js';
import { count } from '../format.js';
import { option, withOptions } from '../options.js';
import { FILE_KINDS, readPageFile, type PageFileSettings } from '../page-file.js';
import { print } from '../terminal.js';

function itemId(text: string): string {
  if (!/^Q\d+$/i.test(text))
    throw new InvalidArgumentError('It must be an item id such as Q42; give a name with --title.');
  return text.toUpperCase();
}

export function addExtractCommand(program: Command): void {
  withOptions(program.command('extract'), [
    option('--as <kind>', 'what the file holds (default: told from its name and content)').choices(
      FILE_KINDS,
    ),
    option('--title <title>', "a single page's title (default: its bold name, or the file's)"),
    option('--subject <item>', 'the item that a single page is about, such as Q42').argParser(itemId),
    option('--strict', 'exit 1 if a line is skipped'),
  ])
    .description("print a file's facts as JSON lines, and write nothing to the graph")
    .argument('<file>', 'revisions, wikitext or plain text; - is stdin')
    .action(
      action<PageFileSettings & { strict?: boolean }>(
        async ({ args: [file = ''], options, wiring, terminal: { logger } }) => {
          assertReadable(file);
          let skipped = 0;
          const skip = (line: number, reason: string): void => {
            skipped++;
            logger.warn(`Skipped ${file} line ${line}: ${reason}`);
          };
          const facts = await extractWith(wiring, (kb) => readPageFile(file, options, kb, skip));
          for (const fact of facts) await print(JSON.stringify(fact));
          logger.info(
            `Found ${count(facts.length, 'fact')}${skipped ? `, and skipped ${count(skipped, 'line')}` : ''}`,
          );
          return options.strict && skipped ? 1 : 0;
        },
      ),
    );
}
