import type { Command } from 'commander';
import { assertReadable } from '../../../connectors/files/bytes.js';
import type { InputSettings } from '../../../connectors/files/input-settings.js';
import { UsageError } from '../../ports/errors.js';
import { action } from '../action.js';
import { extractWith } from '../extraction.js';
import { count } from '../format.js';
import { inputOptions } from '../input-options.js';
import { option, siteOptions, withOptions } from '../options.js';
import { readPageFile } from '../page-file.js';
import { propertyOption, titleIn } from '../scope-options.js';
import { print } from '../terminal.js';
import { readWikiPage } from '../wiki-page.js';

export function addExtractCommand(program: Command): void {
  withOptions(program.command('extract'), [
    option('--page <title>', 'fetch this page from the wiki (default: enwiki), in place of a file'),
    ...inputOptions(),
    propertyOption(),
    ...siteOptions(),
    option('--strict', 'exit 1 if a line is skipped'),
  ])
    .description('print the facts of a file or a live page as JSON lines, and write nothing to the graph')
    .argument('[file]', 'JSON lines, an XML dump, wikitext or plain text; - is stdin')
    .hook('preAction', (command) => {
      if (!command.args.length && command.getOptionValue('page') && !command.getOptionValue('wiki'))
        command.setOptionValue('wiki', 'enwiki');
    })
    .action(
      action<InputSettings & { page?: string; strict?: boolean }>(
        async ({ args: [file], options, wiring, terminal: { logger } }) => {
          if ((file === undefined) === (options.page === undefined))
            throw new UsageError('extract needs either a file or --page TITLE');
          if (file !== undefined) assertReadable(file);
          const wiki = file === undefined ? (await wiring.services()).wiki : undefined;
          let skipped = 0;
          const skip = (line: number, reason: string): void => {
            skipped++;
            logger.warn(`Skipped ${file} line ${line}: ${reason}`);
          };
          const facts = await extractWith(wiring, (kb) =>
            wiki
              ? readWikiPage(wiki, titleIn(options.page ?? ''), kb)
              : readPageFile(file ?? '', options, { logger, kb: async () => kb }, skip),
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
