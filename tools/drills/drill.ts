import type { Revision } from '../../schemas/revision.js';
import type { Dice } from './dice.js';
import type { Check } from './checks.js';
import type { Deployment } from './deployment.js';

export const SIZES = { full: { pages: 80, kills: 52, pairs: 20 }, short: { pages: 24, kills: 3, pairs: 4 } };
export type DrillSize = typeof SIZES.full;

/** Disturbs a deployment. It says what it `did`, and which `revisions` it sent if they were not the given ones. */
export type Disturbance = (given: {
  deployment: Deployment;
  revisions: Revision[];
  dice: Dice;
  size: DrillSize;
}) => Promise<{ did: string; revisions?: Revision[] }>;

export interface Drill {
  name: string;
  run: Disturbance;
  /** How many pages it is given, whatever the size. */
  pages?: number;
  /** It has a short form, which the tests run. */
  short?: true;
  embedded?: true;
  stopsServers?: true;
  /** It is compared with an undisturbed run under its own last model. */
  trains?: true;
  /** The checks for which it plants a fault. */
  mustFail?: Check[];
}
