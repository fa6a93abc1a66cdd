import { UsageError } from '../../src/core/ports/errors.js';
import type { Gpu } from './devices.js';

/** What to tell of an error in loading a model. */
export function loadFault(error: unknown, gpu?: Gpu): UsageError {
  const fault = gpu ? `does not load on ${gpu}, which --device cpu or wasm leaves alone` : 'is damaged';
  return new UsageError(`The model ${fault}: ${(error as Error).message}`);
}
