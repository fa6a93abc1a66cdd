import type { Command } from 'commander';
import { readBytes, STDIN } from '../../../../connectors/files/bytes.js';
import { VERDICTS, type Verdict } from '../../../../schemas/verdict.js';
import { describeFact, explainFact, type ExplainedFact } from '../../../graph/browse/shown-facts.js';
import type { FactSelection } from '../../../graph/exports/selection.js';
import { plainFact } from '../../../graph/rebuild-facts.js';
import { UsageError } from '../../../core/ports/errors.js';
import type { FactRecord } from '../../../core/ports/graph.js';
import { readFactList, rejectedAmong, type ListedFact } from '../../../graph/review/fact-list.js';
import { QUEUE_ORDERS, readQueue, type QueueOrder } from '../../../graph/review/queue.js';
import { undoJoin } from '../../../graph/review/join-entities.js';
import { review, undo } from '../../../graph/review/judge.js';
import { defaultReviewer, reviewPorts } from '../../reviewing.js';
import { action } from '../action.js';
import { count, printable } from '../../format.js';
import { option, siteOptions, wholeNumber, withOptions } from '../options.js';
import {
  describeEntities,
  describeOutcome,
  reviewerOption,
  warnOfOverturned,
  type ReviewerOptions,
} from '../outcomes.js';
import { propertyOption } from '../scope-options.js';
import { confidenceOption, wikidataStatusOption } from '../selection-options.js';
import { print } from '../terminal.js';
import { addJoinCommands } from './join.js';
import { addMendCommands } from './mend.js';

const MOST_AT_ONCE = 100_000;
const MOST_BYTES = 400 * 1024 * 1024;

interface ListOptions extends Omit<FactSelection, 'verdict'> {
  order: QueueOrder;
  verdict?: Verdict;
  limit: number;
  json?: boolean;
}

async function listedOnStdin(): Promise<ListedFact[]> {
  const tooMany = new UsageError(`Review at most ${MOST_AT_ONCE} facts at once`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readBytes(STDIN)) {
    if ((size += chunk.length) > MOST_BYTES) throw tooMany;
    chunks.push(chunk);
  }
  const listed = readFactList(Buffer.concat(chunks));
  if (listed.length > MOST_AT_ONCE) throw tooMany;
  return listed;
}

function describe(fact: FactRecord, { evidence }: ExplainedFact): string {
  const sources = evidence
    .filter(({ live }) => live)
    .flatMap(({ sentences, link, title, page, citations }) => [
      `  “${sentences.join(' ')}”`,
      `    ${link ?? title ?? page}`,
      ...citations.map(({ text, url = '' }) => `    cites: ${text} ${url}`.trimEnd()),
    ]);
  const unshown = fact.evidence.filter(({ live }) => live).length - evidence.length;
  return [
    `${fact.id}  ${fact.wikidata}, ${fact.confidence.toFixed(2)}`,
    `  ${describeFact(fact)}`,
    ...sources,
    ...(unshown > 0 ? [`  and ${count(unshown, 'more passage')}: --json prints all`] : []),
    '',
  ]
    .map(printable)
    .join('\n');
}

export function addReviewCommands(program: Command): void {
  const parent = program
    .command('review')
    .description('accept, reject, add and correct facts, and merge entities');
  withOptions(parent.command('list', { isDefault: true }), [
    option('--order <order>', 'what comes first: the surest facts, or those whose verdicts would teach most')
      .choices(QUEUE_ORDERS)
      .default('surest'),
    propertyOption(),
    confidenceOption(),
    wikidataStatusOption(),
    option('--verdict <verdict>', 'list the facts that have this one (default: those with none)').choices(
      VERDICTS,
    ),
    option('--limit <n>', 'how many').argParser(wholeNumber(1)).default(20),
    option('--json', "print JSON lines in export's format, with each fact's citations"),
  ])
    .description('the facts that wait for a verdict')
    .action(
      action<ListOptions>(async ({ options, wiring }) => {
        const graph = await wiring.graphReader();
        const { total, facts } = await readQueue(graph, {
          ...options,
          properties: options.property,
          wikidata: options.wikidataStatus,
        });
        for (const fact of facts) {
          const explained = await explainFact(
            graph,
            fact,
            1,
            options.json ? fact.evidence.length : undefined,
          );
          const evidence = fact.evidence.filter(({ live }) => live);
          const citations = explained.evidence.flatMap(({ citations }) => citations);
          await print(
            options.json
              ? JSON.stringify({ ...plainFact({ ...fact, evidence }), citations })
              : describe(fact, explained),
          );
        }
        wiring.logger.info(`${facts.length} of ${count(total, 'fact')}`);
      }),
    );

  const verbs: [name: string, verdict: Verdict | null, description: string][] = [
    ['accept', 'accepted', 'say that the sentences state these facts'],
    ['reject', 'rejected', 'say that they do not'],
    ['clear', null, "take these facts' verdicts back"],
  ];
  for (const [name, verdict, description] of verbs)
    withOptions(parent.command(name), [reviewerOption(), ...(verdict ? [] : siteOptions())])
      .description(description)
      .argument('<id...>', '- reads ids, JSON lines or CSV from standard input')
      .action(
        action<ReviewerOptions>(async ({ args, options: { reviewer = defaultReviewer() }, wiring }) => {
          const listed = args.includes(STDIN) ? await listedOnStdin() : [];
          const ports = await reviewPorts(wiring);
          const spared = verdict === 'accepted' ? await rejectedAmong(listed, ports.graph) : new Set();
          const named = args.filter((id) => id !== STDIN).map((id) => id.trim().toLowerCase());
          const ids = new Set([...named, ...listed.map(({ id }) => id).filter((id) => !spared.has(id))]);
          const outcome = await review(ports, [...ids], verdict, { reviewer });
          if (spared.size)
            wiring.logger.warn(
              `Passed over ${count(spared.size, 'rejected fact')} in the list. To accept one, give its id alone`,
            );
          warnOfOverturned(outcome, wiring.logger);
          for (const fact of outcome.facts)
            if (!ids.has(fact.id)) wiring.logger.info(describeOutcome(fact));
            else if (fact.verdict && !verdict)
              wiring.logger.warn(
                `Fact ${fact.id} is still ${fact.verdict}, by the verdict on the same triple with other qualifiers: clear it again to take that one back too`,
              );
          await print(`${count(ids.size, 'fact')} ${verdict ?? 'cleared'}`);
        }),
      );

  addMendCommands(parent);
  addJoinCommands(parent);
  withOptions(parent.command('undo'), [reviewerOption(), ...siteOptions()])
    .description('take back what you last did, unless another reviewer has judged the fact since')
    .action(
      action<ReviewerOptions>(async ({ options: { reviewer = defaultReviewer() }, wiring }) => {
        const ports = await reviewPorts(wiring);
        const entities = await undoJoin(ports, reviewer);
        if (entities) await print(describeEntities(entities));
        else for (const fact of (await undo(ports, reviewer)).facts) await print(describeOutcome(fact));
      }),
    );
}
