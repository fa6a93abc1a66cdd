import { z } from 'zod';
import { Kind } from './encoder.js';
import { Sentence } from './prose.js';
import { Value } from './value.js';
import { PageRef, PageVersion } from './version.js';

export const LabelledThing = z.object({
  value: Value,
  kind: Kind,
  /** An item's classes (P31). */
  types: z.array(z.string()),
  /** In the order of the text. Sentence -1 is the page's title. */
  mentions: z.array(z.object({ sentence: z.int(), start: z.int(), end: z.int(), kind: Kind })),
  /** How many different values it has for each property. Present where the page states one of its statements. */
  stated: z.record(z.string(), z.int()).optional(),
});
export type LabelledThing = z.infer<typeof LabelledThing>;

/** Its numbers are places among a page's things. */
export const Triple = z.object({ subject: z.int(), property: z.string(), value: z.int() });
export type Triple = z.infer<typeof Triple>;

const Filler = z.object({ role: z.string(), thing: z.int() });

/** A distant label: the knowledge base holds this property for two things that the page mentions together. */
export const Label = Triple.extend({
  /** The sentences that the weak rule takes for main ones. */
  mains: z.array(z.int()),
  /** The statement's qualifiers that the page mentions. */
  qualifiers: z.array(Filler),
  /** The qualifier properties that the statement has, mentioned or not. */
  statedRoles: z.array(z.string()),
  /** A reviewer accepted the fact in these main sentences, so the noise filter has no say. */
  reviewed: z.literal(true).optional(),
  /** A reviewer rejected the fact with these, so at least one of them is false. */
  rejectedQualifiers: z.array(Filler).optional(),
});
export type Label = z.infer<typeof Label>;

/** A page's text, things and labels. It holds nothing of a model's, so any encoder can read it again. */
export const LabelledPage = z.object({
  title: z.string().optional(),
  /** The thing that the page is stated to be about. */
  subject: z.int().optional(),
  sentences: z.array(Sentence.pick({ text: true, section: true, paragraph: true, incomplete: true })),
  things: z.array(LabelledThing),
  /** A page with none, and none rejected, teaches only the decoder. */
  labels: z.array(Label),
  /** The triples that hold, but have no main sentence. They are neither for nor against. */
  unstated: z.array(Triple).optional(),
  /** The triples that a reviewer said are false. */
  rejected: z.array(Triple).optional(),
  /** The properties of which an annotator has marked every fact, with all its qualifiers. */
  annotated: z.array(z.string()).optional(),
});
export type LabelledPage = z.infer<typeof LabelledPage>;

/** A value of the `groups` topic: a page's whole set, which replaces that of any older version. */
export const GroupsMessage = z.object({
  v: z.literal(2),
  page: PageRef,
  version: PageVersion,
  /** Absent where the page is gone, or has nothing to learn from. */
  groups: LabelledPage.optional(),
});
export type GroupsMessage = z.infer<typeof GroupsMessage>;
