import type { HeldOutScore, RoundReport } from '../../schemas/model.js';
import type { StreamEvent } from '../../topologies/events.js';
import type { WikiLag } from '../follow/lag.js';
import { sum } from '../core/lists.js';
import { describePosition } from '../log/dead-letters.js';
import type { Logger } from '../core/ports/logger.js';
import { count, describeLag, percent } from './format.js';
import { OtherLanguages } from './other-languages.js';

const WORRYING_SECONDS = 10 * 60;

/** Counts what a stream does, and logs what deserves a line. */
export class Tally {
  ingested = 0;
  outOfScope = 0;
  built = 0;
  refreshed = 0;
  relabelled = 0;
  added = 0;
  retracted = 0;
  rounds = 0;
  deadLetters = 0;
  /** How far the present training round is. */
  #training?: number;
  #lag?: WikiLag;
  #warnedOfLag = 0;
  readonly #otherLanguages: OtherLanguages;

  constructor(private readonly logger: Logger) {
    this.#otherLanguages = new OtherLanguages(logger);
  }

  note(event: StreamEvent): void {
    switch (event.type) {
      case 'ingested':
        this.ingested++;
        return;
      case 'out-of-scope':
        this.outOfScope++;
        return;
      case 'migrated':
        this.relabelled++;
        return;
      case 'notice':
        return this.logger.warn(event.message);
      case 'following':
        return this.#noteLag(event);
      case 'built':
      case 'refreshed':
        this[event.type]++;
        if (event.type === 'built') this.#otherLanguages.note(event.page, event.unread);
        this.added += event.added.length;
        this.retracted += event.retracted.length;
        return;
      case 'resumed':
        this.deadLetters += event.deadLetters;
        return this.logger.info(`Resuming ${event.input} after line ${event.lines}`);
      case 'unreadable':
        return this.logger.warn(`Stopped reading: ${event.error.message}`);
      case 'dead-letter':
        this.deadLetters++;
        return this.logger.warn(
          `Dead letter at ${describePosition(event.letter.position)}: ${event.letter.reason}`,
        );
      case 'outage':
        return this.logger.warn(`${event.message} (trying again in ${event.waitMs / 1000} s)`);
      case 'round-started':
        this.#training = 0;
        return this.logger.info(`Training on ${count(event.pages, 'page')}`);
      case 'round-progress':
        this.#training = event.share;
        return;
      case 'round-ended':
        this.#training = undefined;
        if (!event.report)
          return this.logger.warn('Too few pages state what the knowledge base holds: nothing was learned');
        this.rounds++;
        return this.logger.info(describeRound(event.epoch, event.report));
    }
  }

  #noteLag({ source, ...lag }: WikiLag & { source: string }): void {
    if (!this.#lag) this.logger.info(`Following ${source}`);
    const isGrowing = lag.lagSeconds > (this.#lag?.lagSeconds ?? Infinity);
    this.#lag = lag;
    if (
      lag.lagSeconds < WORRYING_SECONDS ||
      !isGrowing ||
      Date.now() - this.#warnedOfLag < WORRYING_SECONDS * 1000
    )
      return;
    this.#warnedOfLag = Date.now();
    this.logger.warn(
      `Not keeping up with ${source}: ${describeLag(lag)}. No page is dropped. If no service is down, the request budget ` +
        'or the builders are the limit: pass a dump with --wikidata-seed, narrow the scope, or add builders',
    );
  }

  toString(): string {
    const parts = [
      this.ingested && `${count(this.ingested, 'revision')} read`,
      this.outOfScope && `${this.outOfScope.toLocaleString('en')} out of scope`,
      this.built && `${count(this.built, 'revision')} built`,
      this.relabelled && `${count(this.relabelled, 'page')} labelled again`,
      this.refreshed && `${count(this.refreshed, 'page')} refreshed`,
      this.added + this.retracted && `facts +${this.added} −${this.retracted}`,
      this.rounds && count(this.rounds, 'training round'),
      this.deadLetters && count(this.deadLetters, 'dead letter'),
      String(this.#otherLanguages),
      this.#lag && describeLag(this.#lag),
      this.#training !== undefined && `training ${percent(this.#training)}`,
    ];
    return parts.filter(Boolean).join(', ') || 'nothing new';
  }
}

function describeRound(
  epoch: number,
  { promoted, score, servingScore, kept, filter, seconds, taught = [], layerSteps }: RoundReport,
): string {
  const f1 = ({ triples, qualifiers }: HeldOutScore): string =>
    `${triples.toFixed(2)} on triples and ${qualifiers.toFixed(2)} on qualifiers`;
  const verdict = promoted
    ? `Model ${epoch} now serves`
    : `The new model was refused, and model ${epoch} stays`;
  const measured = score ? `held-out F1 ${f1(score)}` : 'no held-out subject has labels yet';
  const before = servingScore ? `, against ${f1(servingScore)}` : '';
  const others =
    kept === undefined ? '' : ` It kept ${Math.round(100 * kept)}% of a sample of other properties' facts.`;
  const trained = layerSteps ? "the extractor's heads and layers" : "the extractor's heads";
  const [seen, dropped] = [sum(filter.map(({ seen }) => seen)), sum(filter.map(({ dropped }) => dropped))];
  return `${verdict}: ${measured}${before}.${others} The filter dropped ${dropped} of ${count(seen, 'label')}; the round took ${seconds} s, and trained ${trained} on ${taught.length} of the model's properties`;
}
