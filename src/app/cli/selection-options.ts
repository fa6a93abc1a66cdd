import type { Option } from 'commander';
import { WikidataStatus } from '../../../schemas/fact.js';
import { VERDICT_CHOICES } from '../../graph/exports/selection.js';
import { listOf, numberWhere, option } from './options.js';
import { propertyOption } from './scope-options.js';

/** One or more of the choices, in any letter case. */
function someOf(flags: string, description: string, choices: readonly string[]): Option {
  return option(flags, `${description}: ${choices.join(', ')}`).argParser(
    listOf(`one or more of ${choices.join(', ')}`, (word) =>
      choices.find((one) => one === word.toLowerCase()),
    ),
  );
}

export const confidenceOption = (): Option =>
  option('--min-confidence <share>', 'keep only the facts that are at least this sure').argParser(
    numberWhere('from 0 to 1', (number) => number >= 0 && number <= 1),
  );

export const wikidataStatusOption = (): Option =>
  someOf(
    '--wikidata-status <status...>',
    'keep only the facts that stand so to Wikidata',
    WikidataStatus.options,
  );

/** The flags of a `Selection`. */
export function selectionOptions(): Option[] {
  return [
    propertyOption(),
    confidenceOption(),
    someOf(
      '--verdict <verdict...>',
      'keep only the facts with this verdict (default: all but rejected)',
      VERDICT_CHOICES,
    ),
    wikidataStatusOption(),
  ];
}
