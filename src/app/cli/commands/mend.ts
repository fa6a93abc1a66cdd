import { InvalidArgumentError, type Command, type Option } from 'commander';
import type { Logger } from '../../../core/ports/logger.js';
import type { Outcome } from '../../../graph/review/judge.js';
import type { Correction, NewFact } from '../../../graph/review/mend-requests.js';
import { correctFact } from '../../../graph/review/mend.js';
import { addToFileOrPage, defaultReviewer, reviewPorts } from '../../reviewing.js';
import { action } from '../action.js';
import { option, siteOptions, withOptions } from '../options.js';
import { describeOutcome, reviewerOption, warnOfOverturned, type ReviewerOptions } from '../outcomes.js';
import { print } from '../terminal.js';

type Qualifiers = NonNullable<NewFact['qualifiers']>;

interface MendOptions extends ReviewerOptions {
  qualifier?: Qualifiers;
}

const qualifierOption = (description: string): Option =>
  option('--qualifier <property=value>', description).argParser((text, earlier: Qualifiers = []) => {
    const [, property, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (!property) throw new InvalidArgumentError('It must be like "start time=2019".');
    return [...earlier, { property, value }];
  });

async function report(outcome: Outcome, logger: Logger): Promise<void> {
  warnOfOverturned(outcome, logger);
  for (const fact of outcome.facts) await print(describeOutcome(fact));
}

export function addMendCommands(review: Command): void {
  withOptions(review.command('add'), [
    option(
      '--page <page>',
      'source:pageId, a title, or the file that it was read from',
    ).makeOptionMandatory(),
    option(
      '--sentence <words>',
      'the sentence that states it, or a part that no other has',
    ).makeOptionMandatory(),
    qualifierOption('such as "start time=2019"; may be repeated'),
    reviewerOption(),
    ...siteOptions(),
  ])
    .description('add a fact that a page states and the model missed')
    .argument('<subject>', "the page's words for it, or its label or id")
    .argument('<property>', 'its id or label')
    .argument('<value>', 'a name, a date or a number that the page has')
    .action(
      action<MendOptions & Pick<NewFact, 'page' | 'sentence'>>(async ({ args, options, wiring }) => {
        const [subject = '', property = '', value = ''] = args;
        const { page, sentence, qualifier: qualifiers, reviewer = defaultReviewer() } = options;
        const fact = { page, sentence, subject, property, value, qualifiers };
        await report(await addToFileOrPage(await reviewPorts(wiring), fact, reviewer), wiring.logger);
      }),
    );

  withOptions(review.command('correct'), [
    option('--sentence <words>', 'the one that states it (default: the nearest that has the value)'),
    qualifierOption("replaces that property's, and with no value removes them; may be repeated"),
    reviewerOption(),
    ...siteOptions(),
  ])
    .description('reject a fact, and add it with another value or other qualifiers')
    .argument('<id>', 'the wrong fact')
    .argument('[value]', 'a name, a date or a number that its page has')
    .action(
      action<MendOptions & Pick<Correction, 'sentence'>>(
        async ({ args: [id = '', value], options, wiring }) => {
          const { sentence, qualifier: qualifiers, reviewer = defaultReviewer() } = options;
          const [ports, correction] = [await reviewPorts(wiring), { value, qualifiers, sentence }];
          await report(
            await correctFact(ports, id.trim().toLowerCase(), correction, { reviewer }),
            wiring.logger,
          );
        },
      ),
    );
}
