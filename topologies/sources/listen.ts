import { concat, defer, filter, repeat, Subject, takeUntil, tap, type Observable } from 'rxjs';
import type { ChangeBatch, ChangeFeed } from '../../src/core/ports/wiki.js';
import { noteChange, type Following } from '../../src/follow/note-changes.js';
import { bridgeGap, checkDaily } from '../../src/follow/start.js';
import { notice, type StreamEvent } from '../events.js';
import { retryOutages } from '../operators/retry-outages.js';

const [RECONNECT_MS, SAVE_MS] = [1000, 1000];

/**
 * A wiki's feed ▶ the backlog, up to the time `until`. It is the one source that pushes, and so it only marks pages.
 * A position is stored in one transaction with the changes before it, so a restart loses none.
 */
export function listen(follower: Following, feed: ChangeFeed, until: number): Observable<StreamEvent> {
  const { store } = follower;
  const reached = new Subject<void>();
  let [saved, wasTooOld] = [0, false];
  const save = ({ changes, position }: ChangeBatch): void => {
    if (!changes.length && position.time < until && Date.now() - saved < SAVE_MS) return;
    saved = Date.now();
    store.atomically(() => {
      for (const change of changes) noteChange(follower, change);
      store.note({ positions: { ...store.notes().positions, [feed.name]: position } });
    });
    if (feed.omitsSuppressions) checkDaily(store);
    if (position.time >= until) reached.next();
  };
  const connection = defer(() => {
    const position = store.notes().positions[feed.name] ?? { time: Date.now() };
    const isTooOld = position.time < Date.now() - feed.historyMs;
    const notices = isTooOld && !wasTooOld ? [notice(bridgeGap(store))] : [];
    wasTooOld = isTooOld;
    // A batch that gets further goes through the retry, to tell it that the feed works again.
    const isFurther = (batch: ChangeBatch): boolean => batch.position.time > position.time;
    return concat(notices, feed.read(position).pipe(tap(save), filter(isFurther)));
  });
  return connection.pipe(
    repeat({ delay: RECONNECT_MS }),
    retryOutages,
    filter((event) => 'type' in event),
    takeUntil(reached),
  );
}
