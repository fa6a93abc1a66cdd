const MAXLAG_SECONDS = 5;
/** The lag that is reported is a sixtieth of the query service's, so it grows by at most 10 s in this time. */
const [RAISED_MS, MARGIN_SECONDS] = [10 * 60_000, 15];

/**
 * The `maxlag` to send to each API. Wikidata reports the lag of its SPARQL service through it too, to slow editors
 * down, and for hours on end. A read adds nothing to that lag, and is no staler for it.
 */
export class Maxlag {
  readonly #raised = new Map<string, { seconds: number; until: number }>();

  of(endpoint: string): number {
    const raised = this.#raised.get(endpoint);
    return raised && Date.now() < raised.until ? raised.seconds : MAXLAG_SECONDS;
  }

  raiseOver(endpoint: string, lag = MAXLAG_SECONDS): void {
    const seconds = Math.ceil(Math.max(lag, this.of(endpoint))) + MARGIN_SECONDS;
    this.#raised.set(endpoint, { seconds, until: Date.now() + RAISED_MS });
  }
}
