import { z } from 'zod';
import { Calibration, Calibrations, Decoder } from './decoder.js';
import { PropertySpec, QualifierSpec } from './encoder.js';
import { Counts } from './trial.js';

/** Whose facts: those of a page's stated subject, or those of any other thing. */
export const Scope = z.enum(['subject', 'other']);
export type Scope = z.infer<typeof Scope>;

/** What a model knows of a property. */
export const Signature = PropertySpec.extend({
  /** Its row of the pair scorer was tuned with the encoder, and no round changes it. */
  tuned: z.literal(true).optional(),
  /** Where rounds have taught it to the extractor, which reads it nowhere else. */
  taught: z.array(Scope),
  /** The qualifier properties that they taught with it. */
  roles: z.array(z.string()),
  /** The lines of the last round that taught it. Where it is taught, they follow the model's own. */
  calibration: z.object({ facts: Calibration, qualifiers: Calibration }).optional(),
  /** Present where the subjects or values of a property that was not tuned keep to a few classes. */
  subjectClasses: z.array(z.string()).optional(),
  valueClasses: z.array(z.string()).optional(),
});
export type Signature = z.infer<typeof Signature>;

/** The extractor on the encoder's states, the paper's as published, and that one cut down for quick benchmarks. */
export const PROFILE_NAMES = ['stream', 'paper', 'small'] as const;

/** The noise filter, the same with the paper's state and reward, its best indicator alone, and the plain ones that it is measured against. */
export const FILTER_NAMES = ['sde', 'sde-paper', 'reading', 'small-loss', 'random', 'none'] as const;
export type FilterName = (typeof FILTER_NAMES)[number];

const size = z.int().positive();

/** The `model.json` of a model folder. The shape of every weight follows from it. */
export const ModelSpec = z.object({
  v: z.literal(2),
  /** The hash of its encoder's files. */
  encoder: z.string(),
  profile: z.enum(PROFILE_NAMES),
  sizes: z.object({
    /** Present where a BiLSTM reads hashed words. Otherwise two transformer layers read the encoder's states. */
    words: z.object({ rows: size, width: size }).optional(),
    /** Present where position embeddings enter the BiLSTM. Otherwise they are added to its states. */
    position: size.optional(),
    hidden: size,
    filters: size,
    window: size,
    heads: size,
  }),
  /** The positions in these two lists are rows of the weights. */
  properties: z.array(Signature),
  roles: z.array(QualifierSpec),
  calibration: Calibrations,
  decoder: Decoder,
});
export type ModelSpec = z.infer<typeof ModelSpec>;

/** An encoder's graphs, vocabulary and spec, by file name. */
export type EncoderFiles = Record<string, Uint8Array>;

export interface ModelFiles {
  spec: ModelSpec;
  /** The pair scorer, the extractor and the noise filter, gzipped. */
  weights: Uint8Array;
  encoder: EncoderFiles;
}

/** F1 against the distant labels of subjects that training never saw. */
export const HeldOutScore = z.object({
  triples: z.number(),
  qualifiers: z.number(),
  /** The triples of each property. */
  properties: z.array(Counts.extend({ property: z.string() })).optional(),
});
export type HeldOutScore = z.infer<typeof HeldOutScore>;

const Decisions = z.array(z.object({ property: z.string(), seen: z.int(), dropped: z.int() }));

export const RoundReport = z.object({
  pages: z.int(),
  heldOutPages: z.int(),
  steps: z.int(),
  /** Those of its steps that trained the transformer layers too. */
  layerSteps: z.int().optional(),
  /** The properties that it taught. */
  taught: z.array(z.string()).optional(),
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
  /** How much it kept, on a fixed sample, of the properties that only earlier rounds taught. */
  kept: z.number().optional(),
  promoted: z.boolean(),
});
export type RoundReport = z.infer<typeof RoundReport>;

/** Where an encoder starts on the `model-chunks` topic, and the hashes of each file's chunks. */
export const StoredEncoder = z.object({ offset: z.int(), files: z.record(z.string(), z.array(z.string())) });
export type StoredEncoder = z.infer<typeof StoredEncoder>;

export const Manifest = z.object({
  hash: z.string(),
  /** The hash of the imported model that this one is, or was trained from. */
  origin: z.string().optional(),
  spec: ModelSpec,
  /** Where its weights start on the `model-weights` topic, and the hash of each chunk. */
  offset: z.int(),
  chunks: z.array(z.string()),
  encoder: StoredEncoder,
});
export type Manifest = z.infer<typeof Manifest>;

/** How far the stored pages of an earlier format have been labelled again. */
export const Relabelling = z.object({
  /** The graph's, which changes with its knowledge base. */
  generation: z.int(),
  /** The id of the last page. They go in the order of their ids. */
  upTo: z.string(),
  done: z.boolean(),
});
export type Relabelling = z.infer<typeof Relabelling>;

/**
 * A value of the `models` topic: a promotion, an import, a rollback or an amendment (no round), or a refused round, a
 * choice of properties or a note on relabelling (no manifest).
 */
export const ModelsMessage = z.object({
  v: z.literal(2),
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
  /** The epoch of a model that can no longer run. This one reads new edits for it, and leaves its facts standing. */
  standsIn: z.int().optional(),
  relabelled: Relabelling.optional(),
});
export type ModelsMessage = z.infer<typeof ModelsMessage>;
