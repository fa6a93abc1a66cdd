import type { Revision } from '../../../schemas/revision.js';
import type { Log, LogRecord, Subscription } from '../../core/ports/log.js';
import { Erasures, isPageTopic, type PageTopic } from './erasures.js';
import { versionOf } from '../page-steps.js';
import { headTrace } from '../../log/traces.js';

export interface ErasingLog extends Log {
  /** As of the last append. */
  bars(revision: Revision): boolean;
}

/**
 * The log as the topologies use it, so that no replay brings back what was purged. A barred record is appended, and
 * delivered, as a suppression of its version. A barred dead letter is not appended.
 */
export function erasingLog(log: Log): ErasingLog {
  const erasures = new Erasures(log);
  return {
    ...log,

    bars: (revision) =>
      Boolean(erasures.covering(headTrace({ page: revision, version: versionOf(revision) }))),

    async append(topic, messages) {
      if (topic !== 'dead-letters' && !isPageTopic(topic)) return log.append(topic, messages);
      await erasures.catchUp();
      const allowed = isPageTopic(topic)
        ? messages.map((message) => erasures.replacement(topic, message) ?? message)
        : messages.filter((message) => !erasures.barsLetter(message));
      return log.append(topic, allowed);
    },

    async subscribe(topic, group) {
      const subscription = await log.subscribe(topic, group);
      return isPageTopic(topic) ? erasingSubscription(subscription, topic, erasures) : subscription;
    },
  };
}

function erasingSubscription(subscription: Subscription, topic: PageTopic, erasures: Erasures): Subscription {
  // Held across an outage of `catchUp`, since the log would not deliver it again.
  let taken: LogRecord | undefined;
  let isInBatch = false;
  return {
    async next(waitMs) {
      const record = (taken ??= await subscription.next(waitMs));
      if (!record) return undefined;
      // Records that are taken with no wait, and with no commit between them, share one look at the erasures.
      isInBatch &&= waitMs <= 0;
      if (!isInBatch) await erasures.catchUp();
      [taken, isInBatch] = [undefined, true];
      return { ...record, ...erasures.replacement(topic, record) };
    },
    commit(record) {
      isInBatch = false;
      return subscription.commit(record);
    },
    close: () => subscription.close(),
  };
}
