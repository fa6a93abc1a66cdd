import { lastValueFrom } from 'rxjs';
import { expect, onTestFinished, test } from 'vitest';
import { EventStreams } from '../../connectors/wikimedia/event-streams.js';
import { range } from '../../src/core/lists.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { setUp } from '../support/follower.js';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Other wikis' edits of two days ago, which take half a minute to send from one data centre, and then one of ours. */
function behind() {
  const follower = setUp({ streamEventsPerSecond: 100 });
  const { wiki, stream, jump } = follower;
  const since = Date.now();
  wiki.edit({ title: 'Idle', text: 'x', silent: true });
  range(3000).forEach(() => stream.foreign({ pageId: 2 }));
  wiki.edit({ title: 'Last', text: 'x' });
  jump(2 * DAY_MS);
  const every = (ms: number, act: () => void) => {
    const timer = setInterval(act, ms);
    onTestFinished(() => clearInterval(timer));
  };
  return { ...follower, since, every };
}

test.for([
  ['another wiki’s edit in the other data centre', ({ stream }) => stream.foreign({ pageId: 1 })],
  ['a hidden comment', ({ wiki }) => wiki.hide(1, { comment: true })],
] as [string, (follower: ReturnType<typeof behind>) => void][])(
  '--drain reads the whole backlog, though %s comes first',
  async ([, act]) => {
    const follower = behind();
    const { open, settled, held, since } = follower;
    setTimeout(() => act(follower), 3000);
    await settled(lastValueFrom(open({}, { since, drain: true, coalesceMs: 0 })));
    expect(await held()).toMatchObject({ Last: 'x' });
  },
);

test('the lag is that of the topic furthest behind, and falls on a stream that is never quiet', async () => {
  const { stream, start, pass, events, since, every } = behind();
  const lag = () => events.findLast((event) => event.type === 'following')!.lagSeconds;
  stream.foreign({ pageId: 1 });
  every(500, () => stream.foreign({ pageId: 2 }));
  await start({}, { since, coalesceMs: 0 });
  await pass(20);
  expect(lag()).toBeGreaterThan((2 * DAY_MS) / 1000);
  await pass(40);
  expect(lag()).toBeLessThan(5);
});

test('--drain ends on a stream that is never quiet, with an idle data centre', async () => {
  const { stream, open, settled, held, since, every } = behind();
  every(500, () => stream.foreign({ pageId: 2 }));
  await settled(lastValueFrom(open({}, { since, drain: true, coalesceMs: 0 })));
  expect(await held()).toEqual({ Last: 'x' });
});

test.for([
  { isBusy: false, seconds: 8 },
  { isBusy: true, seconds: 50 },
])('a stall of $seconds s in the history is not its end: %j', async ({ isBusy, seconds }) => {
  const { stream, pass, since } = behind();
  const server = { url: new URL('http://127.0.0.1'), isBusy };
  const times: number[] = [];
  const reading = new EventStreams(server, {}, 'test/1 (a@example.org)', SILENT)
    .read({ time: since })
    .subscribe(({ position }) => times.push(position.time));
  onTestFinished(() => reading.unsubscribe());
  await pass(3);
  stream.stall();
  await pass(seconds);
  expect(new Set(times)).toEqual(new Set([since]));
});
