import type { Command, Option } from 'commander';
import { UsageError } from '../../../core/ports/errors.js';
import { defaultReviewer, joinOnFileOrPage, reviewPorts } from '../../reviewing.js';
import { action } from '../action.js';
import { option, siteOptions, withOptions } from '../options.js';
import { describeEntities, reviewerOption, type ReviewerOptions } from '../outcomes.js';
import { print } from '../terminal.js';

interface JoinOptions extends ReviewerOptions {
  page?: string;
  clear?: boolean;
}

const clearOption = (): Option => option('--clear', 'take back what was said of them');
const NAME = 'an id or a label';

export function addJoinCommands(review: Command): void {
  withOptions(review.command('merge'), [clearOption(), reviewerOption()])
    .description('say that two entities are one thing')
    .argument('<one>', NAME)
    .argument('<other>', NAME)
    .action(
      action<JoinOptions>(async ({ args: [one = '', other = ''], options, wiring }) => {
        const { clear, reviewer = defaultReviewer() } = options;
        const ports = await reviewPorts(wiring);
        await print(
          describeEntities(await joinOnFileOrPage(ports, { one, other }, clear ? null : 'same', reviewer)),
        );
      }),
    );

  withOptions(review.command('apart'), [
    option(
      '--page <page>',
      'the page that means another thing by this name: source:pageId, a title, or its file',
    ),
    clearOption(),
    reviewerOption(),
    ...siteOptions(),
  ])
    .description('say that two entities are two things, or that a page means a namesake')
    .argument('<one>', NAME)
    .argument('[other]', NAME)
    .action(
      action<JoinOptions>(async ({ args: [one = '', other], options, wiring }) => {
        const { page, clear, reviewer = defaultReviewer() } = options;
        if ((page === undefined) === (other === undefined))
          throw new UsageError('Give either a second entity or --page');
        const request = { one, other: other ?? { page: page ?? '' } };
        const entities = await joinOnFileOrPage(
          await reviewPorts(wiring),
          request,
          clear ? null : 'apart',
          reviewer,
        );
        await print(describeEntities(entities));
        if (!clear && entities[0]?.canonical === entities[1]?.canonical)
          wiring.logger.warn(
            'They are still one thing, by merges with a third: take one of those back with --clear',
          );
      }),
    );
}
