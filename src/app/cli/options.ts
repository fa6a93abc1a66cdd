import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_PARTITIONS, SASL_MECHANISMS } from '../../../connectors/kafka/settings.js';
import { DEVICES } from '../../../connectors/tensors/devices.js';
import { DECODER_NAMES } from '../../../schemas/decoder.js';
import { FILTER_NAMES } from '../../../schemas/model.js';
import {
  DEFAULT_CACHE_DAYS,
  DEFAULT_COALESCE_SECONDS,
  DEFAULT_DATA,
  DEFAULT_REQUESTS_PER_MINUTE,
  STREAM_PROFILES,
  TRAINING_DEFAULTS,
} from '../settings.js';
import { LOG_FORMATS, LOG_LEVELS } from './terminal.js';
import { variable } from './variables.js';

const LIVE_GROUP = 'Live sites:';

/** A flag that is also an environment variable, whose name `bindVariables` settles. */
export function option(flags: string, description: string): Option {
  const declared = new Option(flags, description);
  return declared.env(variable(declared.name()));
}

export function numberWhere(expected: string, fits: (number: number) => boolean): (text: string) => number {
  return (text) => {
    if (!text.trim() || !fits(Number(text))) throw new InvalidArgumentError(`It must be ${expected}.`);
    return Number(text);
  };
}

export const wholeNumber = (least: number): ((text: string) => number) =>
  numberWhere(
    `a whole number, ${least} or more`,
    (number) => Number.isSafeInteger(number) && number >= least,
  );

export type ListParser = (text: string, earlier?: string[]) => string[];

/** Reads a flag's values, which may be joined by commas or given one by one. `read` gives nothing for a wrong one. */
export function listOf(expected: string, read: (word: string) => string | undefined): ListParser {
  return (text, earlier = []) => {
    const given = text.match(/[^\s,]+/g)?.map(read);
    if (!given?.every((one) => one !== undefined)) throw new InvalidArgumentError(`It must be ${expected}.`);
    return [...earlier, ...given];
  };
}

export function withOptions(command: Command, options: Option[]): Command {
  for (const declared of options) command.addOption(declared);
  return command;
}

export function sharedOptions(): Option[] {
  return [
    option('--data <dir>', `the data folder (default: ${DEFAULT_DATA})`),
    option('--wikidata <file|url>', 'a Wikidata JSON dump (plain, .gz or .bz2), or a live Wikibase'),
    option('--wikidata-index <dir>', "where to keep the dump's index, for workers to share"),
    option(
      '--wikidata-keep-all',
      'also index the papers, categories and templates that have no page on the wiki (default: as the last index)',
    ),
    option('--no-wikidata-keep-all', 'leave them out again'),
    option('--kb <dir|none>', "your own entities.csv, facts.csv and relations.csv (default: the last run's)"),
    option(
      '--model <dir|starter|none>',
      'the model to start from (default: the one that serves, or else the starter)',
    ),
    option(
      '--device <name>',
      'where tensors run (default: auto, the first of the others that is there)',
    ).choices(DEVICES),
    option('--log-level <level>', 'how much to log').choices(LOG_LEVELS).default('info'),
    option('--log-format <format>', 'how to log').choices(LOG_FORMATS).default('text'),
    option('--kafka <brokers>', 'host:port,… to replace the embedded log'),
    option('--kafka-topic-prefix <text>', 'starts the names of topics and groups'),
    option('--kafka-partitions <n>', `for new topics (default: ${DEFAULT_PARTITIONS})`).argParser(
      wholeNumber(1),
    ),
    option('--kafka-tls', 'connect by TLS'),
    option('--kafka-ca <file>', 'the PEM certificate to trust'),
    option('--kafka-cert <file>', "the client's PEM certificate"),
    option('--kafka-key <file>', "the client's PEM key"),
    option('--kafka-sasl-mechanism <name>', 'for a username (default: plain)').choices(SASL_MECHANISMS),
    option('--kafka-username <name>', 'the SASL user'),
    option('--kafka-password <secret>', 'better set by its variable'),
    option('--neo4j <uri>', 'bolt://host:port to replace the embedded graph'),
    option('--neo4j-user <name>', 'the Neo4j user'),
    option('--neo4j-password <secret>', 'better set by its variable'),
    option('--neo4j-database <name>', "if not the server's default"),
  ];
}

/** What names a live wiki or Wikibase, and how they are asked. */
export function siteOptions(): Option[] {
  const positive = numberWhere('a number above 0', (number) => number > 0 && number < Infinity);
  return [
    option('--wiki <name|url>', 'a live wiki: enwiki, or the URL of any MediaWiki'),
    option(
      '--contact <email|url>',
      'your own email address, or a URL of your own, for the User-Agent; any live site needs it',
    ),
    option('--wikidata-seed <file>', 'a dump that spares a live Wikibase most requests'),
    option(
      '--wikidata-site <name>',
      "the wiki's name in sitelinks (default: a Wikimedia wiki's own, or enwiki)",
    ),
    option(
      '--cache-days <n>',
      `how long a live Wikibase's answers are kept (default: ${DEFAULT_CACHE_DAYS})`,
    ).argParser(positive),
    option(
      '--requests-per-minute <n>',
      `the request budget (default: ${DEFAULT_REQUESTS_PER_MINUTE})`,
    ).argParser(positive),
  ].map((declared) => declared.helpGroup(LIVE_GROUP));
}

export function followOptions(): Option[] {
  return [
    option('--backfill', "load the scope's present pages"),
    option('--since <time>', "where a first run starts in the wiki's changes (default: now)"),
    option(
      '--events <url>',
      "an EventStreams server (default: Wikimedia's for its wikis; others are polled)",
    ),
    option(
      '--coalesce-seconds <n>',
      `how long an edited page waits for more edits (default: ${DEFAULT_COALESCE_SECONDS})`,
    ).argParser(wholeNumber(0)),
    option('--drain', "end once the wiki's changes from before the start are done"),
  ].map((declared) => declared.helpGroup(LIVE_GROUP));
}

export function decoderOptions(): Option[] {
  return [
    option(
      '--decoder <name>',
      "how a page's facts are chosen from its candidates (default: as the model has it, at first samplerank)",
    ).choices(DECODER_NAMES),
    option('--constraints <file>', 'your own constraints on facts, a JSON object a line'),
  ];
}

export const stepsOption = (): Option =>
  option('--steps <n>', "a round's budget of training steps")
    .argParser(wholeNumber(1))
    .default(TRAINING_DEFAULTS.steps);

export function trainingOptions(): Option[] {
  const { seed, roundPages, roundMinutes, roundBudget, maxDropShare, filter, profile } = TRAINING_DEFAULTS;
  const positive = numberWhere('a number above 0', (number) => number > 0);
  return [
    option('--seed <n>', 'seeds training').argParser(wholeNumber(0)).default(seed),
    option(
      '--round-pages <n>',
      `changed pages that start a training round; later rounds wait for as many as all earlier ones saw (default: ${roundPages}, but a run on files trains only at its end)`,
    ).argParser(wholeNumber(1)),
    option(
      '--round-minutes <n>',
      `minutes after which any change starts a round (default: ${roundMinutes}, likewise)`,
    ).argParser(positive),
    option('--round-budget <minutes>', 'about how long a round may take; a slow one learns from fewer pages')
      .argParser(positive)
      .default(roundBudget),
    stepsOption(),
    option('--max-drop-share <share>', "the most that the noise filter may drop of a property's labels")
      .argParser(numberWhere('at least 0 and below 1', (number) => number >= 0 && number < 1))
      .default(maxDropShare),
    option('--filter <name>', 'the noise filter; small-loss and random always drop --max-drop-share')
      .choices(FILTER_NAMES)
      .default(filter),
    option('--profile <name>', "a first model's sizes and settings")
      .choices(STREAM_PROFILES)
      .default(profile),
  ];
}
