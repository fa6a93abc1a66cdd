/** What a round trains on: WebAssembly, native TensorFlow on a processor, or a GPU. */
export type Hardware = 'wasm' | 'cpu' | 'gpu';

/** The word pieces that a round may encode: this many for each of its steps, and never fewer than the second. */
const [PIECES_A_STEP, LEAST_PIECES] = [500, 50_000];
/** A small sample gets fewer steps than were allowed: enough to see each example this often. */
const [HEAD_PASSES, LEAST_STEPS] = [4, 150];
/** On a processor, a step that trains the transformer layers costs some thirty others. */
const LAYERS: Record<Hardware, { share: number; passes: number }> = {
  wasm: { share: 0, passes: 0 },
  cpu: { share: 0.15, passes: 1 },
  gpu: { share: 1, passes: 4 },
};
/** The characters that the decoder may learn from: an article for each step, and twenty whatever the clock says. */
const [CHARACTERS_A_STEP, LEAST_CHARACTERS] = [20_000, 400_000];
/** The shares of a round's time by which these end. The heads and the gate are never cut short. */
const ENDS = { encoding: 0.25, layers: 0.55, rereading: 0.95 };

/** Sizes the parts of a round to its steps, its hardware and its minutes, which count from now. */
export class Budget {
  readonly started = performance.now();

  constructor(
    private readonly steps: number,
    private readonly hardware: Hardware,
    private readonly minutes = Infinity,
  ) {}

  /** How much of what may be encoded has been. It ends at 1. */
  encoded(pieces: number): number {
    const share = pieces / Math.max(LEAST_PIECES, PIECES_A_STEP * this.steps);
    return Math.max(share, Math.min(pieces / LEAST_PIECES, this.#spent() / ENDS.encoding));
  }

  /** `aPass` is the number of steps that sees each example once. */
  headSteps(aPass: number): number {
    return Math.min(this.steps, Math.max(LEAST_STEPS, HEAD_PASSES * aPass));
  }

  /** How far the layers' training has come at each of its steps, by their count or by the clock if that is further. */
  *layerSteps(aPass: number): Generator<number> {
    const { share, passes } = LAYERS[this.hardware];
    const [steps, before] = [Math.floor(Math.min(share * this.steps, passes * aPass)), this.#spent()];
    for (let step = 1; step <= steps && this.#spent() < ENDS.layers; step++)
      yield Math.max(step / (steps + 1), (this.#spent() - before) / (ENDS.layers - before));
  }

  /** Whether the decoder may have another page, after so many characters. */
  mayReread(characters: number): boolean {
    const hasTime = characters < CHARACTERS_A_STEP * this.steps && this.#spent() < ENDS.rereading;
    return hasTime || characters < LEAST_CHARACTERS;
  }

  #spent(): number {
    return (performance.now() - this.started) / 60_000 / this.minutes;
  }
}
