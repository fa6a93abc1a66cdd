import { bufferTime, filter, mergeAll, of, pipe, type Observable, type OperatorFunction } from 'rxjs';
import { concatMapEager } from '../operators/concat-map-eager.js';

/** While the tensor processes read some pages, this one links the next and decodes the last. */
const PAGES_AT_ONCE = 16;
/** Finished pages go on this often, so that the tensor processes have work during a write too. */
const FLUSH_MS = 1000;

/** Sends a batch's pages through `stages`, several at once, and emits the results in order, in one or more parts. */
export function eachPage<In, Out>(
  stages: (page: Observable<In>) => Observable<Out>,
): OperatorFunction<In[], Out[]> {
  return pipe(
    mergeAll(),
    concatMapEager((page) => stages(of(page)), PAGES_AT_ONCE),
    bufferTime(FLUSH_MS),
    filter((part) => part.length > 0),
  );
}
