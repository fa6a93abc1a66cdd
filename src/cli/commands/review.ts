import type { Command } from 'commander';
import { readLines } from '../../../connectors/files/lines.js';
import { VERDICTS, type Verdict } from '../../../schemas/verdict.js';
import { describeFact, explainFact, type ExplainedFact } from '../../browse/shown-facts.js';
import type { Selection } from '../../exports/selection.js';
import { plainFact } from '../../graph/rebuild-facts.js';
import { UsageError } from '../../ports/errors.js';
import type { FactRecord } from '../../ports/graph.js';
import { readQueue } from '../../review/queue.js';
import { review } from '../../review/review.js';
import { Verdicts } from '../../review/verdicts.js';
import { action } from '../action.js';
import { count } from '../format.js';
import { option, wholeNumber, withOptions } from '../options.js';
import { propertyOption } from '../scope-options.js';
import { confidenceOption, wikidataStatusOption } from '../selection-options.js';
import { print, printable } from '../terminal.js';

const MOST_AT_ONCE = 100_000;
const ID = /^\s*(?:\{\s*"id"\s*:\s*)?"?([\da-f]{32})\b/i;

/** The id that starts each line, so that the lines of `review list --json` and of a CSV export will do. */
async function idsOnStdin(): Promise<string[]> {
  const ids: string[] = [];
  for await (const { number, text } of readLines('-')) {
    // A spreadsheet may end its rows with CR alone, and write an empty one as its separators.
    for (const row of text.split('\r').filter((row) => /[^\s,;]/.test(row))) {
      const id = ID.exec(row)?.[1];
      if (!id && (ids.length || !/^\s*"?id\b/i.test(row)))
        throw new UsageError(`Line ${number} of the input does not start with a fact's id`);
      if (id && ids.push(id) > MOST_AT_ONCE)
        throw new UsageError(`Review at most ${MOST_AT_ONCE} facts at once`);
    }
  }
  return ids;
}

function describe(fact: FactRecord, { evidence }: ExplainedFact): string {
  const sources = evidence
    .filter(({ live }) => live)
    .flatMap(({ sentences, link, title, page, citations }) => [
      `  “${sentences.join(' ')}”`,
      `    ${link ?? title ?? page}`,
      ...citations.map(({ text, url = '' }) => `    cites: ${text} ${url}`.trimEnd()),
    ]);
  return [
    `${fact.id}  ${fact.wikidata}, ${fact.confidence.toFixed(2)}`,
    `  ${describeFact(fact)}`,
    ...sources,
    '',
  ]
    .map(printable)
    .join('\n');
}

export function addReviewCommands(program: Command): void {
  const parent = program
    .command('review')
    .description('accept or reject the facts that Wikidata lacks or contradicts');
  withOptions(parent.command('list', { isDefault: true }), [
    propertyOption(),
    confidenceOption(),
    wikidataStatusOption(),
    option('--verdict <verdict>', 'list the facts that have this one (default: those with none)').choices(
      VERDICTS,
    ),
    option('--limit <n>', 'how many').argParser(wholeNumber(1)).default(20),
    option('--json', "print JSON lines in export's format, with each fact's citations"),
  ])
    .description('the facts that wait for a verdict, the surest first')
    .action(
      action<Omit<Selection, 'verdict'> & { verdict?: Verdict; limit: number; json?: boolean }>(
        async ({ options, wiring }) => {
          const graph = await wiring.graphReader();
          const { total, facts } = await readQueue(graph, {
            ...options,
            properties: options.property,
            wikidata: options.wikidataStatus,
          });
          for (const fact of facts) {
            const explained = await explainFact(graph, fact);
            const evidence = fact.evidence.filter(({ live }) => live);
            const citations = explained.evidence.flatMap(({ citations }) => citations);
            await print(
              options.json
                ? JSON.stringify({ ...plainFact({ ...fact, evidence }), citations })
                : describe(fact, explained),
            );
          }
          wiring.logger.info(`${facts.length} of ${count(total, 'fact')}`);
        },
      ),
    );

  const verbs: [name: string, verdict: Verdict | null, description: string][] = [
    ['accept', 'accepted', 'say that the sentences state these facts'],
    ['reject', 'rejected', 'say that they do not'],
    ['clear', null, "take these facts' verdicts back"],
  ];
  for (const [name, verdict, description] of verbs)
    parent
      .command(name)
      .description(description)
      .argument('<id...>', '- reads one from each line of standard input')
      .action(
        action(async ({ args, wiring }) => {
          const given = args.includes('-')
            ? [...args.filter((id) => id !== '-'), ...(await idsOnStdin())]
            : args;
          const ids = [...new Set(given.map((id) => id.trim().toLowerCase()))];
          const log = await wiring.existingLog();
          await review({ log, graph: await wiring.graphReader(), verdicts: new Verdicts(log) }, ids, verdict);
          await print(`${count(ids.length, 'fact')} ${verdict ?? 'cleared'}`);
        }),
      );
}
