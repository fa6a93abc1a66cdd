import { z } from 'zod';
import { Constraint } from './constraint.js';

const ValueType = z.enum(['entity', 'time', 'quantity', 'string']);

/** What the statements seen in training say of a property. */
export const Signature = z.object({
  id: z.string(),
  valueType: ValueType,
  /** The most pages that taught it in one round. */
  pages: z.int(),
  singleValued: z.boolean(),
  /** Present where its subjects or values keep to a few classes. */
  subjectClasses: z.array(z.string()).optional(),
  valueClasses: z.array(z.string()).optional(),
  /** The qualifier properties that it takes. */
  roles: z.array(z.object({ id: z.string(), valueType: ValueType })),
});
export type Signature = z.infer<typeof Signature>;

export const PROFILE_NAMES = ['stream', 'paper'] as const;

/** What a model knows of words before it is trained. */
export const WORD_SOURCES = ['clusters', 'minilm', 'none'] as const;
export type WordSource = (typeof WORD_SOURCES)[number];

/** The noise filter, the same with the paper's state and reward, and the plain ones that it is measured against. */
export const FILTER_NAMES = ['sde', 'sde-paper', 'small-loss', 'random', 'none'] as const;
export type FilterName = (typeof FILTER_NAMES)[number];

export const DECODER_NAMES = ['samplerank', 'greedy', 'independent'] as const;

/** A line that turns log-odds into those of being right. */
export const Calibration = z.object({ slope: z.number(), bias: z.number() });
export type Calibration = z.infer<typeof Calibration>;

/** How a page's readings become its facts. */
export const Decoder = z.object({
  method: z.enum(DECODER_NAMES),
  /** The user's own. */
  constraints: z.array(Constraint),
  /** SampleRank's weights, and the calibration of its margins and of the readings' own scores. Without them it decodes greedily. */
  learned: z
    .object({ weights: z.record(z.string(), z.number()), margins: Calibration, scores: Calibration })
    .optional(),
});
export type Decoder = z.infer<typeof Decoder>;

/** What a user may set of a decoder. What is left out stays as the model has it. */
export type DecoderChoice = Partial<Pick<Decoder, 'method' | 'constraints'>>;

const size = z.int().positive();

/** The shape of every weight follows from it. */
const PartSpec = z.object({
  v: z.literal(1),
  profile: z.enum(PROFILE_NAMES),
  sizes: z.object({
    featureRows: size,
    embedding: size,
    /** Present where position embeddings enter the BiLSTM. Otherwise they are added to its states. */
    position: size.optional(),
    /** Present where the states of a frozen encoder are added to the words' embeddings. */
    encoder: size.optional(),
    hidden: size,
    filters: size,
    window: size,
    heads: size,
    /** The screen's hidden units, and the rows of its tables of cues, which are powers of two. */
    screen: size,
    pairRows: size,
    roleRows: size,
  }),
  /** Whether words come with their pre-trained clusters. */
  knowsWords: z.boolean(),
  /** These two lists only grow, since their positions are rows of the weights. */
  properties: z.array(Signature),
  roles: z.array(z.string()),
  /** Added to the logits, so that a score of one half is where held-out F1 is best. */
  calibration: z.object({ relation: z.number(), role: z.number() }),
  decoder: Decoder,
  /** It was trained on facts between any two things, and not only on those of pages' subjects. */
  general: z.boolean(),
  /** It was trained on texts with no stated subject. */
  knowsTopics: z.literal(true).optional(),
  /** The names of its properties and roles, where it was told them. */
  labels: z.record(z.string(), z.string()).optional(),
});

/** The `model.json` of a model folder. A base's weights are the last `bytes` of the model's. */
export const ModelSpec = PartSpec.extend({ base: z.object({ spec: PartSpec, bytes: size }).optional() });
export type ModelSpec = z.infer<typeof ModelSpec>;

export interface ModelFiles {
  spec: ModelSpec;
  /** Gzipped: tables as a float32 scale and signed bytes for each row, and all else as float32. */
  weights: Uint8Array;
}

/** F1 against the distant labels of subjects that training never saw. */
export const HeldOutScore = z.object({ triples: z.number(), qualifiers: z.number() });
export type HeldOutScore = z.infer<typeof HeldOutScore>;

const Decisions = z.array(z.object({ property: z.string(), seen: z.int(), dropped: z.int() }));

export const RoundReport = z.object({
  pages: z.int(),
  heldOutPages: z.int(),
  steps: z.int(),
  seconds: z.number(),
  /** The extractor's mean loss in each alternation. */
  losses: z.array(z.number()),
  /** The positive labels that the noise filter judged, and those that it kept out of training. */
  filter: Decisions,
  /** The sentences that the supplementary agent was offered in a sample of the kept labels' groups, and those that it passed over. */
  supplementary: Decisions.optional(),
  /** The most that the filter may drop of a property's labels. */
  maxDropShare: z.number().optional(),
  /** The offset of its record on the `filter-samples` topic. */
  samples: z.int().optional(),
  alpha: z.number(),
  beta: z.number(),
  /** Absent where no subject was held out. */
  score: HeldOutScore.optional(),
  servingScore: HeldOutScore.optional(),
  promoted: z.boolean(),
});
export type RoundReport = z.infer<typeof RoundReport>;

export const Manifest = z.object({
  hash: z.string(),
  /** The hash of the imported model that this one is, or was trained from. */
  origin: z.string().optional(),
  spec: ModelSpec,
  /** Where its weights start on the `model-chunks` topic, and the hash of each chunk. */
  offset: z.int(),
  chunks: z.array(z.string()),
});
export type Manifest = z.infer<typeof Manifest>;

/**
 * A value of the `models` topic: a promotion, an import, a rollback or an amendment (no round), or a refused round or a
 * choice of properties (no manifest).
 */
export const ModelsMessage = z.object({
  v: z.literal(1),
  /** The epoch that serves from here on. Of two manifests with one epoch, the first counts. */
  epoch: z.int(),
  at: z.string(),
  manifest: Manifest.optional(),
  round: RoundReport.optional(),
  /** The earlier epoch whose model this one is. */
  restores: z.int().optional(),
  /** The earlier epoch whose model this one is, but for its decoder's method, its constraints or its properties. */
  amends: z.int().optional(),
  /** From the next epoch on, only the facts of these are kept; with none, all are. */
  properties: z.array(z.string()).optional(),
});
export type ModelsMessage = z.infer<typeof ModelsMessage>;
