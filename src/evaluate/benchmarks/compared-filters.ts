import type { FilterName } from '../../../schemas/model.js';
import type { TrialSettings } from '../trial.js';

export const COMPARED: FilterName[] = ['none', 'random', 'small-loss', 'sde-paper', 'sde'];

export const isLearned = (filter: FilterName): boolean => filter.startsWith('sde') || filter === 'reading';

/** A plain filter is told the share of the labels that is wrong. A learned one is only capped. */
export function settingsFor(
  filter: FilterName,
  { wrongShare, cap }: { wrongShare: number; cap: number },
  { profile, epochs, seed }: Pick<TrialSettings, 'profile' | 'epochs' | 'seed'>,
): TrialSettings {
  return {
    profile,
    architecture: 're',
    filter,
    maxDropShare: isLearned(filter) ? cap : wrongShare,
    epochs,
    seed,
  };
}
