import type { Label, LabelledPage } from '../../../schemas/groups.js';
import { at, range } from '../../lists.js';
import { hashText, type Random } from '../../random.js';
import { BagLearner, logSumExp, mentionLogits } from '../screen/bag-network.js';
import { stageWeights, type Stage } from '../screen/screen.js';
import { TokenizedPage } from '../screen/tokens.js';
import { withFreshScreen, type Model } from '../weights.js';
import { labelledFacts } from './labelled-facts.js';
import { pairExamples, roleExamples, type Drawn, type PairExample } from './screen-examples.js';
import { pairStandingExamples, roleStandingExamples } from './standing-examples.js';
import type { Targets } from './targets.js';

const EPOCHS = { first: 2, halves: 5, pair: 5, role: 8, standings: 4 };
/** In log-odds: a candidate that the extractor should see, and a negative that every epoch should. */
const [DOUBTFUL, HARD] = [-4, -5];
/** The share of the other negatives that an epoch has. */
const EASY_SHARE = 0.04;
/** Standings are of few kinds, and this many teach them. */
const MOST_STANDINGS = 80_000;

interface Lesson {
  page: LabelledPage;
  pairs: PairExample[];
  roles: ReturnType<typeof roleExamples>;
}

/** The screen's part in a round: it learns before the extractor, to find it hard negatives, and after the filter. */
export class ScreenTraining {
  readonly #lessons: Lesson[];

  constructor(
    private readonly model: Model,
    pages: readonly LabelledPage[],
    private readonly targets: Targets,
    private readonly random: Random,
  ) {
    const shared = new Map<string, Drawn['targets']>();
    this.#lessons = pages.map((page) => {
      const tokenized = this.#tokenized(page);
      return {
        page,
        pairs: pairExamples(tokenized, model.spec, targets, shared),
        roles: roleExamples(tokenized, model.spec, targets, random),
      };
    });
  }

  /**
   * Gives, for each page, the candidates that the screen does not dismiss: those that the extractor will be asked about.
   * `afresh`, it forgets what it knew, and learns to weigh standings.
   */
  start(afresh: boolean): Map<LabelledPage, Set<number>> {
    const { model } = this;
    if (afresh) model.weights = withFreshScreen(model, this.random).weights;
    else
      this.#fit(
        model,
        'pair',
        this.#lessons.flatMap(({ pairs }) => pairs),
        EPOCHS.first,
      );
    const judgeOf = afresh ? this.#learnStandings() : (): Model => model;
    return new Map(this.#lessons.map((lesson) => [lesson.page, this.#sift(lesson, judgeOf(lesson))]));
  }

  /** A fact that lost all its labels to the filter is unlabelled here too. */
  finish(isDropped: (label: Label) => boolean): void {
    const { model } = this;
    const kept = this.#lessons.flatMap(({ page, pairs }) => {
      const dropped = labelledFacts(page).filter(({ labels }) => labels.every(isDropped));
      return pairs.map((example) => {
        const lost = dropped.filter(({ referent }) => referent === example.referent);
        const isKept = ({ output }: { output: number }): boolean =>
          !lost.some(({ property }) => property === at(model.spec.properties, output).id);
        return lost.length ? { ...example, targets: example.targets.filter(isKept) } : example;
      });
    });
    const roles = this.#lessons.flatMap(({ roles }) =>
      roles.filter(({ fact }) => !fact.labels.every(isDropped)),
    );
    this.#fit(model, 'pair', kept, EPOCHS.pair);
    this.#fit(model, 'role', roles, EPOCHS.role);
  }

  #tokenized(page: LabelledPage): TokenizedPage<LabelledPage> {
    return new TokenizedPage(page, this.model.spec.knowsWords);
  }

  #fit(model: Model, stage: Stage, examples: readonly Drawn[], epochs: number): void {
    const { random } = this;
    const learner = new BagLearner(stageWeights(model, stage), random);
    for (const epoch of range(epochs)) {
      const drawn = random.shuffled(
        examples.filter(({ chance, targets }) => targets.length && random.chance(chance)),
      );
      drawn.forEach((example, i) => learner.step(example, 1 - (0.9 * (epoch + i / drawn.length)) / epochs));
    }
  }

  /** Finds a page's doubtful candidates, and has later epochs dwell on its hard negatives. */
  #sift({ pairs }: Lesson, judge: Model): Set<number> {
    const doubtful = new Set<number>();
    for (const example of pairs) {
      const outputs = example.targets.map(({ output }) => output);
      const logits = mentionLogits(stageWeights(judge, 'pair'), example.bags, outputs);
      for (const [i, number] of example.candidates.entries())
        if (logits.some((own) => own[i]! > DOUBTFUL)) doubtful.add(number);
      if (example.chance < 1) example.chance = logits.some((own) => logSumExp(own) > HARD) ? 1 : EASY_SHARE;
    }
    return doubtful;
  }

  /**
   * A screen is too sure of the pages that it learned from. So each half of the subjects is read by a screen that knows
   * only the other half, and what those make of them teaches how much a standing counts. Gives each page's reader.
   */
  #learnStandings(): (lesson: Lesson) => Model {
    const { model, targets } = this;
    const halfOf = ({ page }: Lesson): number => hashText(`half ${page.subject}`) % 2;
    const judges = range(2).map((half) => {
      const judge = withFreshScreen(model, this.random);
      const others = this.#lessons.filter((lesson) => halfOf(lesson) !== half);
      this.#fit(
        judge,
        'pair',
        others.flatMap(({ pairs }) => pairs),
        EPOCHS.halves,
      );
      this.#fit(
        judge,
        'role',
        others.flatMap(({ roles }) => roles),
        EPOCHS.halves,
      );
      return judge;
    });
    const judgeOf = (lesson: Lesson): Model => at(judges, halfOf(lesson));
    const shown = this.random.shuffled(this.#lessons);
    for (const [stage, examplesOf] of [
      ['pairStanding', pairStandingExamples],
      ['roleStanding', roleStandingExamples],
    ] as const) {
      const examples: Drawn[] = [];
      for (const lesson of shown) {
        if (examples.length >= MOST_STANDINGS) break;
        const page = this.#tokenized(lesson.page);
        examples.push(
          ...examplesOf({ page, pairs: lesson.pairs, judge: judgeOf(lesson), model, targets }, this.random),
        );
      }
      this.#fit(model, stage, examples, EPOCHS.standings);
    }
    return judgeOf;
  }
}
