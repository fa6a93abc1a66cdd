import type { Command } from 'commander';
import { describeFact } from '../../../graph/browse/shown-facts.js';
import { readModelHistory } from '../../../train/models/history.js';
import { describePosition } from '../../../log/dead-letters.js';
import { tracePage, type PageTrace } from '../../../graph/erasure/trace-page.js';
import { action } from '../action.js';
import { count, shortTime, printable } from '../../format.js';
import { option, siteOptions, withOptions } from '../options.js';
import { titleIn } from '../../scope.js';
import { print } from '../terminal.js';

function describeAnalysis({
  sentences,
  subject,
  mentions,
  candidates,
  labels,
}: NonNullable<PageTrace['analysis']>): string[] {
  const known =
    subject?.statements === undefined
      ? 'which the knowledge base lacks'
      : `${subject.id}, with ${count(subject.statements, 'statement')}`;
  return [
    `Prose: ${count(sentences, 'sentence')}`,
    `Subject: ${subject ? `${subject.label}, ${known}` : 'none'}`,
    `Found: ${count(mentions, 'mention')}, ${count(candidates, 'candidate')} and ${count(labels, 'distant label')}`,
  ];
}

function describeTrace(
  { page, revisions, deadLetters, purged, stored, analysis, facts }: PageTrace,
  epoch: number,
): string[] {
  const newest = revisions.toSorted((a, b) => (a.timestamp ?? '').localeCompare(b.timestamp ?? '')).at(-1);
  const isWaiting = newest && (newest.timestamp ?? '') > (stored?.timestamp ?? '');
  const reader = stored?.epoch ? `read by model ${stored.epoch}` : 'read by no model';
  return [
    `Page ${page}${stored?.title ? `, "${stored.title}"` : ''}`,
    `Topic: ${count(revisions.length, 'revision')}${newest ? `, the newest ${newest.revisionId}` : ''}${isWaiting ? ', which has not been built' : ''}`,
    ...deadLetters.map(
      ({ position, reason, settled }) =>
        `Dead letter${settled ? ', settled,' : ''} at ${describePosition(position)}: ${reason}`,
    ),
    ...(purged ? ['Purged, whole or in part'] : []),
    stored
      ? `Graph: ${stored.kind} ${stored.revisionId} of ${shortTime(stored.timestamp)}, ${reader}${analysis && stored.epoch < epoch ? `; model ${epoch} has yet to` : ''}`
      : 'Graph: nothing',
    ...(analysis ? describeAnalysis(analysis) : []),
    `Facts: ${facts.length || 'none. "factstream extract --explain" shows the near misses'}`,
    ...facts.map((fact) => {
      const gone = fact.evidence.some(({ live }) => live) ? undefined : fact.evidence.at(-1);
      return `  ${gone ? '-' : '+'} ${describeFact(fact)} [${gone?.removedReason ?? `${fact.confidence.toFixed(2)}, ${fact.verdict ?? fact.wikidata}`}]`;
    }),
  ];
}

export function addTraceCommand(program: Command): void {
  withOptions(program.command('trace'), [
    option('--page <page>', 'source:pageId, or a title').makeOptionMandatory(),
    option('--json', 'print one JSON object'),
    ...siteOptions(),
  ])
    .description('follow one page from the revisions topic to its facts')
    .action(
      action<{ page: string; json?: boolean }>(async ({ options: { page, json }, wiring }) => {
        const log = await wiring.existingLog();
        const ports = {
          log,
          graph: await wiring.graphReader(),
          kb: await wiring.knowledge.open('borrow'),
          reader: wiring.tensors(),
          model: async () => (await wiring.model.chosen()) ?? wiring.model.starter(),
        };
        const trace = await tracePage(ports, [...new Set([page, titleIn(page)])].filter(Boolean));
        const { epoch } = await readModelHistory(log);
        await print(json ? JSON.stringify(trace) : describeTrace(trace, epoch).map(printable).join('\n'));
      }),
    );
}
