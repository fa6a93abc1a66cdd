import type { Command, Option } from 'commander';

import { action } from '../action.js';
import { inputOptions } from '../input-options.js';
import {
  decoderOptions,
  followOptions,
  option,
  siteOptions,
  trainingOptions,
  withOptions,
} from '../options.js';
import { keptPropertyOption, scopeOptions } from '../scope-options.js';
import { checkServerSettings, serve, serverOptions, WEB_GROUP, type ServerSettings } from '../serving.js';
import { relationTable } from '../../format.js';
import { readRelationReport } from '../../relations.js';
import type { TrainingSettings } from '../../settings.js';
import { openBuild, openIngest, openRun, openTrain, type RunSettings } from '../../streams.js';
import { watch } from '../watch.js';

const input = (): Option =>
  option('--input <file...>', 'files of text or revisions, or folders of them; - is stdin');
const inputTopic = (): Option => option('--input-topic <name>', 'a Kafka topic of your own JSON records');
const strict = (): Option => option('--strict', 'exit 1 if there is a dead letter');
const rebuild = (): Option =>
  option('--rebuild', 'go on though the log and the graph do not belong together, and rebuild what can be');
const drain = (): Option => option('--drain', 'end once the topic is consumed, instead of waiting for more');

const sourceOptions = (): Option[] => [...scopeOptions(), ...siteOptions(), ...followOptions()];
const isEndless = ({ follow, wiki, drain }: RunSettings): boolean =>
  follow === true || (wiki !== undefined && !drain);

export function addStreamCommands(program: Command): void {
  withOptions(program.command('run'), [
    input(),
    inputTopic(),
    ...inputOptions(),
    option(
      '--follow',
      'go on with whatever comes to the input folders, the input topic and the revisions topic',
    ),
    ...sourceOptions(),
    keptPropertyOption(),
    option('--no-train', 'keep the serving model as it is'),
    strict(),
    rebuild(),
    ...trainingOptions(),
    ...decoderOptions(),
    option('--no-serve', 'serve no web page').helpGroup(WEB_GROUP),
    ...serverOptions(),
  ])
    .summary('the whole system: read revisions, train, and grow the graph')
    .description(
      'The whole system. On files it ends once the input is consumed, a last training round has run, and every page is ' +
        'extracted by the serving model. A stopped run resumes when it is started again.',
    )
    .addHelpText(
      'after',
      '\nExamples:\n  factstream run --input revisions.jsonl.gz --wikidata dump.json.gz --data wiki\n' +
        '  factstream run --wiki enwiki --contact "$YOUR_EMAIL" --category "Polish physicists" --backfill',
    )
    .action(
      action<RunSettings & ServerSettings & { strict?: boolean; serve: boolean }>(
        async ({ options, wiring, terminal }) => {
          if (options.serve) checkServerSettings(options);
          const stream = await openRun(wiring, options);
          if (options.serve) await serve(wiring, stream.stores, options);
          const code = await watch(stream, terminal, { endless: isEndless(options), strict: options.strict });
          if (!code && options.train && !isEndless(options) && wiring.knowledge.tables()?.relations.length)
            for (const line of relationTable(await readRelationReport(wiring, stream.stores.graph)).split(
              '\n',
            ))
              terminal.logger.info(line);
          return code;
        },
      ),
    );

  withOptions(program.command('ingest'), [
    input(),
    inputTopic(),
    ...inputOptions(),
    option('--follow', 'go on with whatever comes to the input folders and the input topic'),
    ...sourceOptions(),
    strict(),
  ])
    .description('put the revisions of files or of a live wiki on the revisions topic')
    .action(
      action<RunSettings & { strict?: boolean }>(async ({ options, wiring, terminal }) =>
        watch(await openIngest(wiring, options), terminal, {
          endless: isEndless(options),
          strict: options.strict,
        }),
      ),
    );

  withOptions(program.command('build'), [
    drain(),
    strict(),
    rebuild(),
    keptPropertyOption(),
    ...siteOptions(),
  ])
    .description('label revisions and write their facts; several can share Kafka and Neo4j')
    .action(
      action<{ drain?: boolean; strict?: boolean }>(
        async ({ options: { drain = false, strict }, wiring, terminal }) =>
          watch(await openBuild(wiring, drain), terminal, { endless: !drain, strict }),
      ),
    );

  withOptions(program.command('train'), [
    drain(),
    ...trainingOptions(),
    ...decoderOptions(),
    ...siteOptions(),
  ])
    .description('train on the labelled groups in rounds, and publish models; run one')
    .action(
      action<TrainingSettings & { drain?: boolean }>(async ({ options, wiring, terminal }) =>
        watch(await openTrain(wiring, options, options.drain === true), terminal, {
          endless: !options.drain,
        }),
      ),
    );
}
