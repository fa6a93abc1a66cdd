import type { Command } from 'commander';
import { withWholeItems } from '../../../../connectors/wikidata/dump-index.js';
import { ChangeReader, type Change, type VerdictEvent } from '../../../graph/browse/changes.js';
import { describeFact } from '../../../graph/browse/shown-facts.js';
import { EXPORT_FORMATS, exportFacts, type ExportFormat } from '../../../graph/exports/formats.js';
import type { FactSelection } from '../../../graph/exports/selection.js';
import { plainFact } from '../../../graph/rebuild-facts.js';
import { UsageError } from '../../../core/ports/errors.js';
import type { KnowledgeBase } from '../../../core/ports/knowledge-base.js';
import { action } from '../action.js';
import { count, shortTime, printable } from '../../format.js';
import { option, siteOptions, withOptions } from '../options.js';
import { selectionOptions } from '../selection-options.js';
import { sinceTime } from '../../since.js';
import { print } from '../terminal.js';
import type { Wiring } from '../../wiring.js';

const CHANGE_FORMATS = {
  jsonl: ({ fact, ...change }: Change | VerdictEvent) => JSON.stringify({ ...change, fact: plainFact(fact) }),
  text: ({ at, change, reason, fact }: Change | VerdictEvent) =>
    printable(
      `${shortTime(at)} ${change === 'added' ? '+' : '-'} ${describeFact(fact)}${fact.inferred ? ' [inferred]' : ''}${reason ? ` [${reason}]` : ''}`,
    ),
};

async function wholeItems(wiring: Wiring): Promise<KnowledgeBase> {
  const kb = await wiring.knowledge.wikidata('borrow');
  // The dump of a folder that has followed a live Wikibase is only its seed, and older than the facts.
  const isSeed =
    !wiring.sites.wikibase && wiring.settings.wikidata === undefined && wiring.knowledge.hasAskedWikibase;
  if (!kb.fingerprint() || isSeed)
    throw new UsageError(
      "Each command is checked against its item, so this format needs a knowledge base: add the live run's --wiki and --contact, or --wikidata FILE or URL",
    );
  const whole = await withWholeItems(kb, wiring.logger);
  return whole === kb ? kb : wiring.keep(whole);
}

export function addExportCommands(program: Command): void {
  withOptions(program.command('export'), [
    option('--format <format>', 'rdf is N-Triples').choices(Object.keys(EXPORT_FORMATS)).default('jsonl'),
    ...selectionOptions(),
    ...siteOptions(),
  ])
    .description('print the active facts, less the rejected ones')
    .addHelpText('after', '\nExample:\n  factstream export --format quickstatements --verdict accepted')
    .hook('preAction', (command) => {
      // A run's seed may be a variable where its wiki was a flag, and a seed alone is refused.
      if (command.getOptionValue('format') !== 'quickstatements')
        command.setOptionValue('wikidataSeed', undefined);
    })
    .action(
      action<FactSelection & { format: ExportFormat }>(async ({ options, wiring }) => {
        const omissions = new Map<string, { what: string; reason: string; times: number }>();
        const leaveOut = (what: string, reason: string): void => {
          const key = `${what} ${reason}`;
          omissions.set(key, { what, reason, times: (omissions.get(key)?.times ?? 0) + 1 });
        };
        const facts = (await wiring.graphReader()).activeFacts({ rejected: true });
        const context = { selection: options, knowledgeBase: () => wholeItems(wiring), leaveOut };
        for await (const line of exportFacts(facts, options.format, context)) await print(line);
        for (const { what, reason, times } of omissions.values())
          wiring.logger.warn(`Left out ${count(times, what)}: ${reason}`);
      }),
    );

  withOptions(program.command('changes'), [
    option('--since <time>', 'a date, a moment, or a while ago such as 2h'),
    option('--follow', 'go on with new changes until stopped'),
    option('--format <format>', 'jsonl has each whole fact')
      .choices(Object.keys(CHANGE_FORMATS))
      .default('jsonl'),
    ...selectionOptions(),
  ])
    .description('list the facts that were added and retracted')
    .action(
      action<FactSelection & { since?: string; follow?: boolean; format: keyof typeof CHANGE_FORMATS }>(
        async ({ options, wiring }) => {
          const { since, follow, format } = options;
          if (since === undefined && !follow)
            throw new UsageError('changes needs --since TIME, --follow, or both');
          const from = sinceTime(since ?? '0s');
          const reader = new ChangeReader(await wiring.graphReader(), from, options);
          const stop = new AbortController();
          const { STOP_SIGNAL } = await import('../watch.js');
          const signal = follow ? STOP_SIGNAL.subscribe(() => stop.abort()) : undefined;
          for await (const change of follow ? reader.follow(stop.signal, wiring.logger) : reader.next())
            await print(CHANGE_FORMATS[format](change));
          signal?.unsubscribe();
        },
      ),
    );
}
