import type { Encoder } from '../core/encoder.js';
import type { Model } from '../core/model/weights.js';
import { readWindow } from '../encode/window-reader.js';
import type { ServedModel } from './page-reader.js';
import { groupReader } from './read-groups.js';

/** Serves a model from this process's own tensors. */
export function servedHere(model: Model, encoder: Encoder): ServedModel {
  return {
    scorer: model,
    vocabulary: encoder.vocabulary,
    readWindow: (input) => readWindow(input, encoder, model),
    readGroups: groupReader(model, encoder),
  };
}
