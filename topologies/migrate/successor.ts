import { defer, mergeAll, of, type Observable } from 'rxjs';
import { ACCEPT_HINT, droppedBy } from '../../src/train/models/succession.js';
import { TRAINERS } from '../../src/core/ports/log.js';
import { notice, type StreamEvent } from '../events.js';
import { deferSequence, type Step } from '../operators/sequence.js';
import type { PublishPorts } from '../stages/publish.js';

/**
 * A trainer's rounds while the starter stands in for a retired model. None runs before all the stored pages' labels
 * have come, or a successor would serve that knows only a part. One runs at once then, at each start, and later ones as usual.
 */
export class Successor {
  #isAwaited = true;
  #hasToldWait = false;
  /** For the labels of one generation: how far the `groups` topic went once all were there, and whether a round has seen them. */
  #labels?: { generation: number; end: number; isTried: boolean };

  constructor(
    private readonly ports: Pick<PublishPorts, 'log' | 'models'>,
    private readonly round: Step[],
  ) {}

  /** Runs `round` if the successor's is due, or else if `isDue` and no labels are awaited. */
  roundIf(isDue: () => boolean | Promise<boolean>): Observable<StreamEvent> {
    return deferSequence(() => this.#plan(isDue));
  }

  async #plan(isDue: () => boolean | Promise<boolean>): Promise<Step[]> {
    const { log, models } = this.ports;
    const { standsIn, relabelled } = this.#isAwaited ? await models.state() : {};
    this.#isAwaited = standsIn !== undefined;
    if (standsIn === undefined) return (await isDue()) ? this.round : [];
    if (!relabelled?.done) {
      if (this.#hasToldWait) return [];
      this.#hasToldWait = true;
      return [of(notice('Training waits until a builder has labelled all the stored pages again'))];
    }

    const { consumed, lag } = await log.progress('groups', TRAINERS);
    if (this.#labels?.generation !== relabelled.generation)
      this.#labels = { generation: relabelled.generation, end: consumed + lag, isTried: false };
    const labels = this.#labels;
    if (labels.isTried ? !(await isDue()) : consumed < labels.end) return [];
    return [
      ...this.round,
      () => (labels.isTried = true),
      defer(() => this.#settle(standsIn)).pipe(mergeAll()),
    ];
  }

  /** Where the round gave no better model, the starter is the successor, unless it would drop what was learned. */
  async #settle(retired: number): Promise<StreamEvent[]> {
    const { models } = this.ports;
    const [state, serving] = [await models.state(), await models.serving()];
    if (!serving) return [];
    const dropped = droppedBy(serving.files.spec, state).join(', ');
    if (state.standsIn !== undefined && dropped)
      return [
        notice(
          `The facts of model ${retired} still stand, since the starter would lose those of ${dropped}. ` +
            `Later rounds may learn these, or ${ACCEPT_HINT}`,
        ),
      ];
    const accepted = await models.accept();
    const successor = accepted ? `The starter, as model ${accepted},` : `Model ${serving.epoch}`;
    const loss = dropped && `. It has yet to learn ${dropped}, whose facts are retracted until it does`;
    return [notice(`${successor} succeeds model ${retired}, and every page is read again${loss}`)];
  }
}
