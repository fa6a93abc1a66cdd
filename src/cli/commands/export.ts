import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { ChangeReader, type Change } from '../../browse/changes.js';
import { describeFact } from '../../browse/shown-facts.js';
import { EXPORT_FORMATS, type ExportFormat } from '../../exports/formats.js';
import { isSelected, type Selection } from '../../exports/selection.js';
import { plainFact } from '../../graph/rebuild-facts.js';
import { OutageError, UsageError } from '../../ports/errors.js';
import { action } from '../action.js';
import { count, shortTime } from '../format.js';
import { option, withOptions } from '../options.js';
import { selectionOptions } from '../selection-options.js';
import { sinceTime } from '../since.js';
import { print, printable } from '../terminal.js';
import { STOP_SIGNAL } from '../watch.js';

const POLL_MS = 1000;

const CHANGE_FORMATS = {
  jsonl: ({ fact, ...change }: Change) => JSON.stringify({ ...change, fact: plainFact(fact) }),
  text: ({ at, change, reason, fact }: Change) =>
    printable(
      `${shortTime(at)} ${change === 'added' ? '+' : '-'} ${describeFact(fact)}${reason ? ` [${reason}]` : ''}`,
    ),
};

export function addExportCommands(program: Command): void {
  withOptions(program.command('export'), [
    option('--format <format>', 'rdf is N-Triples').choices(Object.keys(EXPORT_FORMATS)).default('jsonl'),
    ...selectionOptions(),
  ])
    .description('print the active facts')
    .addHelpText('after', '\nExample:\n  factstream export --format quickstatements --verdict accepted')
    .action(
      action<Selection & { format: keyof typeof EXPORT_FORMATS }>(async ({ options, wiring }) => {
        const { header, write, defaults }: ExportFormat = EXPORT_FORMATS[options.format];
        const [graph, selection] = [await wiring.graphReader(), { ...defaults, ...options }];
        let left = 0;
        if (header) await print(header);
        for await (const fact of graph.activeFacts()) {
          if (!isSelected(fact, selection)) continue;
          const text = write(fact);
          if (text === undefined) left++;
          else await print(text);
        }
        if (left)
          wiring.logger.warn(
            `Left out ${count(left, 'fact')} whose subject or value this format can't write`,
          );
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
      action<Selection & { since?: string; follow?: boolean; format: keyof typeof CHANGE_FORMATS }>(
        async ({ options, wiring }) => {
          const { since, follow, format } = options;
          if (since === undefined && !follow)
            throw new UsageError('changes needs --since TIME, --follow, or both');
          const from = sinceTime(since ?? '0s');
          const reader = new ChangeReader(await wiring.graphReader(), from);
          let isFollowing = follow;
          const signal = follow ? STOP_SIGNAL.subscribe(() => (isFollowing = false)) : undefined;
          do {
            try {
              for await (const change of reader.next())
                if (follow && !isFollowing) break;
                else if (isSelected(change.fact, options)) await print(CHANGE_FORMATS[format](change));
            } catch (error) {
              if (!follow || !(error instanceof OutageError)) throw error;
              wiring.logger.warn(`${error.message} (trying again)`);
            }
            if (isFollowing) await sleep(POLL_MS);
          } while (isFollowing);
          signal?.unsubscribe();
        },
      ),
    );
}
