import { InvalidArgumentError, type Command } from 'commander';
import { pageKey } from '../../../core/version.js';
import { ModelRegistry } from '../../../train/models/registry.js';
import { assertNoDrift } from '../../../graph/drift.js';
import { purge, type PurgeReport } from '../../../graph/erasure/purge.js';
import { UsageError } from '../../../core/ports/errors.js';
import { action } from '../action.js';
import { count, printable } from '../../format.js';
import { option, withOptions } from '../options.js';
import { titleIn } from '../../scope.js';
import { print } from '../terminal.js';

/** An unset shell variable must not widen a purge from one revision to the whole page. */
function revisionId(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It must not be empty.');
  return text.trim();
}

function erasedLines({ graph, buffered, deadLetters, records }: PurgeReport): (string | false)[] {
  return [
    `${graph.scrubbed ? 'embedded graph' : 'Neo4j'}: ${count(graph.evidence, 'piece')} of evidence and ` +
      `${count(graph.facts, 'fact')}${graph.current ? '; the page has no prose or title left' : ''}`,
    `training buffer: ${count(Number(buffered), 'page')}`,
    `dead letters: ${deadLetters.erased}`,
    records !== undefined && `log: ${count(records, 'record')}`,
  ];
}

function remainingLines({ erasure, graph, deadLetters, records }: PurgeReport): (string | false)[] {
  return [
    !graph.current && "graph: the page's current revision, with any sentence that it shares with this one",
    erasure.scope === 'revision' && "log: the page's other revisions, which may hold the same words",
    records === undefined &&
      'Kafka: the records on revisions, groups and page-facts until their retention ends (7 days by default), ' +
        'and trimmed dead letters until the broker deletes their segment',
    records === undefined && "stopped workers' data folders: their caches, until each is started again",
    !graph.scrubbed && 'Neo4j: bytes in its store files and transaction logs, which no query reaches',
    deadLetters.anonymous > 0 &&
      `dead letters: ${deadLetters.anonymous} in which no page can be recognised, until "dead-letters drop" erases them`,
    'models: what they learned from it, as weights with no text',
    "the page's id, its version and a hash of its title, which keep a replay from bringing it back",
    'your input files, the Wikidata index, exports and backups',
  ];
}

function describePurge(report: PurgeReport): string[] {
  const { page, version, scope } = report.erasure;
  const listed = (lines: (string | false)[]): string[] => lines.flatMap((line) => (line ? `  ${line}` : []));
  return [
    `Purged ${scope === 'revision' ? `revision ${version.revisionId} of ` : ''}${pageKey(page)}`,
    ...(report.seen ? [] : ['No store shows that revision, so check its id. It is barred all the same.']),
    'Erased:',
    ...listed(erasedLines(report)),
    'Remains:',
    ...listed(remainingLines(report)),
  ];
}

export function addPurgeCommand(program: Command): void {
  withOptions(program.command('purge'), [
    option('--revision <id>', 'erase only this revision').argParser(revisionId),
  ])
    .description('erase a page, or one revision, for good')
    .argument('<page>', 'source:pageId, or a title')
    .action(
      action<{ revision?: string }>(async ({ args: [name = ''], options, wiring }) => {
        const stores = { log: await wiring.existingLog(), graph: await wiring.graphReader() };
        await assertNoDrift({ ...stores, models: new ModelRegistry(stores.log) });
        const { buffer } = wiring.localState();
        const ports = { ...stores, buffer, caches: wiring.caches() };
        const report = await purge(ports, name, options.revision).catch((error: unknown) => {
          // A wiki's title may be given as in its URL.
          if (!(error instanceof UsageError) || titleIn(name) === name || name.includes(':')) throw error;
          return purge(ports, titleIn(name), options.revision);
        });
        for (const line of describePurge(report)) await print(printable(line));
      }),
    );
}
