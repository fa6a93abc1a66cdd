import type { Command } from 'commander';
import { assertReadable } from '../../../../connectors/files/bytes.js';
import { openFolder } from '../../../../connectors/files/input-folder.js';
import type { InputSettings } from '../../../../connectors/files/input-settings.js';
import { isFolder } from '../../../../connectors/files/records.js';
import { decodePage } from '../../../decode/decode-page.js';
import { explain } from '../../../decode/explain.js';
import { newestPages } from '../../../graph/newest-pages.js';
import { readPage, type ParsedPage } from '../../../graph/page-steps.js';
import { UsageError } from '../../../core/ports/errors.js';
import type { KnowledgeBase } from '../../../core/ports/knowledge-base.js';
import { action } from '../action.js';
import { describeExplanation } from '../describe-explanation.js';
import { extractPages, openExtraction, type Extraction } from '../../extraction.js';
import { count } from '../../format.js';
import { factTable } from '../fact-table.js';
import { inputOptions } from '../input-options.js';
import { decoderOptions, option, siteOptions, withOptions } from '../options.js';
import { readPageFile, readPageFolder } from '../page-file.js';
import { propertyOption } from '../scope-options.js';
import { titleIn } from '../../scope.js';
import { print } from '../terminal.js';
import { readWikiPage } from '../wiki-page.js';

interface ExtractOptions extends InputSettings {
  page?: string;
  strict?: boolean;
  explain?: boolean;
  json?: boolean;
}

type Pages = (kb: KnowledgeBase) => AsyncIterable<ParsedPage>;

async function printFacts(extraction: Extraction, pages: Pages, json = false): Promise<number> {
  const facts = await extractPages(pages(extraction.kb), extraction);
  if (json || !process.stdout.isTTY) for (const fact of facts) await print(JSON.stringify(fact));
  else if (facts.length) for (const line of factTable(facts)) await print(line);
  return facts.length;
}

/** Gives how many were facts. */
async function printExplanations(extraction: Extraction, pages: Pages, json = false): Promise<number> {
  const { model, kb, properties } = extraction;
  let facts = 0;
  for await (const page of newestPages(pages(kb))) {
    extraction.otherLanguages.note(page.page, page.prose?.unread);
    const { document } = await readPage(page, model, extraction);
    for (const explanation of explain(await decodePage(document, model.spec, kb), document)) {
      if (properties && !properties.includes(explanation.property)) continue;
      facts += Number(explanation.accepted);
      await print(json ? JSON.stringify(explanation) : describeExplanation(explanation));
    }
  }
  return facts;
}

export function addExtractCommand(program: Command): void {
  withOptions(program.command('extract'), [
    option('--page <title>', 'fetch this page from the wiki (default: enwiki), in place of a file'),
    ...inputOptions(),
    propertyOption(),
    ...decoderOptions(),
    option('--explain', 'show the sentences, scores and constraints behind each fact and near miss'),
    option('--json', 'print JSON lines, also on a terminal or with --explain'),
    ...siteOptions(),
    option('--strict', 'exit 1 if a line is skipped'),
  ])
    .description('print the facts of a file or a live page: a table on a terminal, or else JSON lines')
    .argument('[file]', 'a file of text or revisions, or a folder of them; - is stdin')
    .hook('preAction', (command) => {
      if (!command.args.length && command.getOptionValue('page') && !command.getOptionValue('wiki'))
        command.setOptionValue('wiki', 'enwiki');
    })
    .action(
      action<ExtractOptions>(async ({ args: [file], options, wiring, terminal: { logger } }) => {
        if ((file === undefined) === (options.page === undefined))
          throw new UsageError('extract needs either a file or --page TITLE');
        if (file !== undefined && !isFolder(file)) assertReadable(file);
        const wiki = file === undefined ? (await wiring.services()).wiki : undefined;
        let skipped = 0;
        const pages = (kb: KnowledgeBase): AsyncIterable<ParsedPage> => {
          if (wiki) return readWikiPage(wiki, titleIn(options.page ?? ''), kb);
          const [path, context] = [file ?? '', { logger, kb: async () => kb }];
          return isFolder(path)
            ? readPageFolder(openFolder(path, options, context, wiring.ownPaths), logger, () => skipped++)
            : readPageFile(path, options, context, () => skipped++);
        };
        const extraction = await openExtraction(wiring);
        const found = await (options.explain ? printExplanations : printFacts)(
          extraction,
          pages,
          options.json,
        );
        const notes = [skipped && `and skipped ${count(skipped, 'line')}`, String(extraction.otherLanguages)];
        logger.info([`Found ${count(found, 'fact')}`, ...notes.filter(Boolean)].join(', '));
        return options.strict && skipped ? 1 : 0;
      }),
    );
}
