import type { Option } from 'commander';
import type { Logger } from '../../core/ports/logger.js';
import { describeFact } from '../../graph/browse/shown-facts.js';
import type { JoinedEntity } from '../../graph/review/join-entities.js';
import type { JudgedFact, Outcome } from '../../graph/review/judge.js';
import { describeStanding } from '../../graph/review/standing.js';
import { printable, table } from '../format.js';
import { option } from './options.js';

export interface ReviewerOptions {
  reviewer?: string;
}

export const reviewerOption = (): Option =>
  option('--reviewer <name>', 'who judges, for other reviewers and for undo (default: your login name)');

export function describeOutcome(fact: JudgedFact): string {
  const state = fact.status === 'active' ? (fact.verdict ?? 'unreviewed') : fact.status;
  return printable(`${fact.id}  ${state}  ${describeFact(fact)}`);
}

export function describeEntities(entities: JoinedEntity[]): string {
  return table(entities.map(({ label, id, canonical }) => ({ label, id, canonical })));
}

export function warnOfOverturned({ overturned }: Outcome, logger: Logger): void {
  for (const standing of overturned)
    logger.warn(
      printable(
        `Overturned the verdict on ${standing.fact}: ${describeStanding(standing)}. "factstream review undo" puts it back`,
      ),
    );
}
