import type { ModelFiles } from '../../schemas/model.js';
import type { Parsed } from '../../src/core/document.js';
import type { Trial } from '../../src/evaluate/trial.js';
import type { RoundRequest } from '../../src/core/ports/tensors.js';

export const DEVICES = ['auto', 'cuda', 'webgpu', 'cpu', 'wasm'] as const;
export type Device = (typeof DEVICES)[number];

/** What a parent asks of its tensor process, which answers in order. */
export type Request =
  | { ask: 'start'; device: Device }
  | { ask: 'load'; model: ModelFiles }
  | { ask: 'read'; page: Parsed }
  | { ask: 'train'; round: RoundRequest }
  | { ask: 'trial'; trial: Trial };

export type Reply = { result: unknown } | { progress: number } | { error: string; usage: boolean };
