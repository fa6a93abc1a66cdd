import fc from 'fast-check';
import { uniq } from 'es-toolkit';
import { soup } from './inputs.js';

const [SHORT, TIMES] = [8000, 8];
/** Quadratic time would grow 64 times. Below the floor, noise and the compiler decide. */
const [MOST_GROWTH, FLOOR_MS] = [24, 100];

export type FuzzPlan = Record<'seed' | 'runs', number>;

/** What is timed on long runs of each fragment, in the place of each frame's `…`. */
interface Growth {
  read: (text: string) => unknown;
  fragments: string[];
  frames?: string[];
}

export interface FuzzTarget {
  name: string;
  /** Throws with the smallest input that it finds to fail the check. */
  fuzz: (plan: FuzzPlan) => Promise<void>;
  growth?: Growth;
}

/** `check` throws if a property fails. */
export function target<Input>(
  name: string,
  inputs: fc.Arbitrary<Input>,
  check: (input: Input) => unknown,
  growth?: Growth,
): FuzzTarget {
  const property = fc.asyncProperty(inputs, async (input) => void (await check(input)));
  return {
    name,
    growth,
    fuzz: ({ seed, runs }) => fc.assert(property, { seed, numRuns: runs, includeErrorInReport: true }),
  };
}

/** What `read` gives, or undefined if it refuses with the error that it declares. */
export function unlessRefused<T>(Refusal: new (...args: never[]) => object, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Repeats each fragment, and `runs` mixtures of them. Throws if time outgrows length. */
export async function checkGrowth(
  { read, fragments, frames = ['…'] }: Growth,
  { seed, runs }: FuzzPlan,
): Promise<void> {
  const mixtures = fc.tuple(fc.constantFrom(...frames), soup(fragments, 3).filter(Boolean));
  const cases = frames.flatMap((frame) => uniq(fragments).map((fragment) => [frame, fragment] as const));
  const slow = [];
  for (const [frame, fragment] of [...cases, ...fc.sample(mixtures, { seed, numRuns: runs })]) {
    async function cpuMs(length: number): Promise<number> {
      const [text, before] = [
        frame.replace('…', () => fragment.repeat(length / fragment.length)),
        process.cpuUsage(),
      ];
      await read(text);
      const { user, system } = process.cpuUsage(before);
      return (user + system) / 1000;
    }
    async function grows(length: number): Promise<boolean> {
      const long = await cpuMs(length * TIMES);
      return long >= FLOOR_MS && long > MOST_GROWTH * (await cpuMs(length));
    }
    // The second try has another length, since what was read is remembered.
    if ((await grows(SHORT)) && (await grows(1.5 * SHORT))) slow.push(JSON.stringify({ frame, fragment }));
  }
  if (slow.length) throw new Error(`Time grows faster than length for:\n${slow.join('\n')}`);
}
