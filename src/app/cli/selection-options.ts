import { InvalidArgumentError, type Option } from 'commander';
import { WikidataStatus } from '../../../schemas/fact.js';
import { VERDICT_CHOICES } from '../../graph/exports/selection.js';
import { numberWhere, option } from './options.js';
import { propertyOption } from './scope-options.js';

/** One or more of the choices, in any letter case, joined by commas or given one by one. */
function someOf(flags: string, description: string, choices: readonly string[]): Option {
  return option(flags, `${description}: ${choices.join(', ')}`).argParser((text, earlier: string[] = []) => {
    const given = text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    if (!given.length || !given.every((one) => choices.includes(one)))
      throw new InvalidArgumentError(`It must be one or more of ${choices.join(', ')}.`);
    return [...earlier, ...given];
  });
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
