import type { Candidate, Mention } from '../core/document.js';
import { at } from '../core/lists.js';
import type { QualifiedPair } from './roles.js';

/** A window's scored pairs, in the terms of its page. */
export function candidatesOf(
  pairs: readonly QualifiedPair[],
  mentions: readonly Mention[],
  window: number,
): Candidate[] {
  return pairs.map(({ subject, property, value, logit, roles, ended }) => ({
    window,
    subject: at(mentions, subject),
    property,
    value: at(mentions, value),
    logit,
    ended,
    roles: roles.map(({ role, mention, logit }) => ({ role, mention: at(mentions, mention), logit })),
  }));
}
