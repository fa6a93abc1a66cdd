import type { Command } from 'commander';
import { describeFact } from '../../../graph/browse/shown-facts.js';
import { plainFact } from '../../../graph/rebuild-facts.js';
import { SEARCH_LIMITS } from '../../../graph/search/search.js';
import { printable } from '../../format.js';
import { searchOf } from '../../searching.js';
import { action } from '../action.js';
import { option, wholeNumber, withOptions } from '../options.js';
import { print } from '../terminal.js';

interface SearchOptions {
  limit: number;
  json?: boolean;
}

export function addSearchCommand(program: Command): void {
  withOptions(program.command('search'), [
    option('--limit <n>', `how many facts to print, up to ${SEARCH_LIMITS.facts}`)
      .argParser(wholeNumber(1))
      .default(SEARCH_LIMITS.usualFacts),
    option('--json', 'print JSON lines'),
  ])
    .description('print the facts that best answer a question or match a name, with their sentences')
    .argument('<words...>')
    .action(
      action<SearchOptions>(async ({ args, options: { limit, json }, wiring, terminal }) => {
        const { facts } = await searchOf(await wiring.graphReader())(args.join(' '), limit);
        if (!facts.length) terminal.logger.info('These words name nothing that the graph has facts of');
        for (const fact of facts) {
          if (json) {
            await print(JSON.stringify(plainFact(fact)));
            continue;
          }
          await print(printable(describeFact(fact)));
          for (const { sentences, title, pageId } of fact.evidence.slice(0, 1))
            await print(printable(`  ${sentences.join(' ')} [${title ?? pageId}]`));
        }
      }),
    );
}
