import type { Agent, FilterSample } from '../../schemas/filter-samples.js';
import type { LabelledPage } from '../../schemas/groups.js';
import type { RoundReport } from '../../schemas/model.js';
import { digest } from '../core/identity.js';
import { at, evenly, groupBy } from '../core/lists.js';
import { serialOf } from '../core/memo.js';
import { best } from '../core/odds.js';
import { timeParts } from '../core/time.js';
import type { Positive } from './examples.js';

/** Of each agent's dropped sentences for a property, and of its kept ones. */
const SAMPLED = 20;

/** What an agent made of one sentence of a label's group. */
export interface AgentDecision {
  positive: Positive;
  sentence: number;
  score: number;
  dropped: boolean;
}

export type PageSample = Omit<FilterSample, 'page'> & { page: LabelledPage };

const propertyOf = ({ positive }: AgentDecision): string => positive.label.property;

/**
 * Of the labels that one statement gave, the one that is most believed. A year agrees with every date in it, so most of
 * a date's labels can be wrong while its statement is right.
 */
export function byStatement(decisions: readonly AgentDecision[]): AgentDecision[] {
  const statements = groupBy(decisions, ({ positive: { example, label } }) => {
    const { value } = at(example.page.things, label.value);
    const which = value.type === 'time' ? `in ${timeParts(value).year}` : label.value;
    return [serialOf(example.page), label.subject, label.property, which].join();
  });
  return [...statements.values()].map((same) => best(same, ({ score }) => score)!);
}

export function tallyOf(decisions: readonly AgentDecision[]): RoundReport['filter'] {
  return [...groupBy(decisions, propertyOf)].map(([property, own]) => ({
    property,
    seen: own.length,
    dropped: own.filter(({ dropped }) => dropped).length,
  }));
}

/** They span the range of the scores. */
export function samplesOf(agent: Agent, decisions: readonly AgentDecision[]): PageSample[] {
  const kinds = groupBy(decisions, (decision) => `${propertyOf(decision)} ${decision.dropped}`);
  return [...kinds.values()]
    .flatMap((same) =>
      evenly(
        same.sort((a, b) => a.score - b.score),
        SAMPLED,
      ),
    )
    .map(({ positive: { example, label }, sentence, score, dropped }) => {
      const { text } = at(example.page.sentences, sentence);
      const mention = at(example.page.things, label.value).mentions.find((one) => one.sentence === sentence);
      const value = mention && { start: mention.start, end: mention.end };
      return {
        agent,
        property: label.property,
        page: example.page,
        sentence: digest(text),
        value,
        score,
        dropped,
      };
    });
}
