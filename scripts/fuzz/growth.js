import fc from 'fast-check';
import { soup } from './inputs.js';

const [SHORT, TIMES] = [8000, 8];
/** Quadratic time would grow 64 times. Below the floor, noise and the compiler decide. */
const [MOST_GROWTH, FLOOR_MS] = [24, 100];

async function cpuMs(read, frame, fragment, length) {
  const text = frame.replace('…', () => fragment.repeat(length / fragment.length));
  const before = process.cpuUsage();
  await read(text);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function growth(read, frame, fragment, length) {
  const long = await cpuMs(read, frame, fragment, length * TIMES);
  return long < FLOOR_MS ? 0 : long / (await cpuMs(read, frame, fragment, length));
}

/** Repeats each fragment, and `runs` mixtures of them, in the place of a frame's `…`. Throws if time outgrows length. */
export async function checkGrowth({ read, fragments, frames = ['…'] }, { seed, runs }) {
  const mixtures = fc.tuple(fc.constantFrom(...frames), soup(fragments, 3).filter(Boolean));
  const cases = [
    ...frames.flatMap((frame) => [...new Set(fragments)].map((fragment) => [frame, fragment])),
    ...fc.sample(mixtures, { seed, numRuns: runs }),
  ];
  const slow = [];
  for (const [frame, fragment] of cases) {
    const grows = async (length) => (await growth(read, frame, fragment, length)) > MOST_GROWTH;
    // The second try has another length, since what was read is remembered.
    if ((await grows(SHORT)) && (await grows(1.5 * SHORT))) slow.push(JSON.stringify({ frame, fragment }));
  }
  if (slow.length) throw new Error(`Time grows faster than length for:\n${slow.join('\n')}`);
}
