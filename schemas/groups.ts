import { z } from 'zod';
import { Value } from './value.js';
import { PageRef, PageVersion } from './version.js';

/** Something that a page mentions, however often. Number 0 is the page's subject. */
export const Referent = z.object({
  value: Value,
  /** An entity's title or name. */
  name: z.string(),
  /** An item's classes (P31). The subject's are withheld: they are among its statements. */
  types: z.array(z.string()),
  mentions: z.int(),
});
export type Referent = z.infer<typeof Referent>;

export const GroupSentence = z.object({
  /** Counts sentences from the top of the page. */
  position: z.int(),
  text: z.string(),
  section: z.string(),
  mentions: z.array(z.object({ start: z.int(), end: z.int(), referent: z.int() })),
  /** An unknown template left a gap among its words. */
  incomplete: z.literal(true).optional(),
});
export type GroupSentence = z.infer<typeof GroupSentence>;

/** A sentence group: the subject and a value in a main sentence, and the sentences that may supplement it. */
export const Candidate = z.object({
  referent: z.int(),
  /** How many earlier sentences mention the value. */
  occurrence: z.int(),
  main: z.int(),
  supplementary: z.array(z.int()),
});
export type Candidate = z.infer<typeof Candidate>;

/** All that the model sees of a page, in training and in extraction alike. Numbers index its lists. */
export const PageCandidates = z.object({
  referents: z.array(Referent),
  sentences: z.array(GroupSentence),
  candidates: z.array(Candidate),
  /** The subject is one of the things that the page mentions, and not its stated subject. */
  aside: z.literal(true).optional(),
});
export type PageCandidates = z.infer<typeof PageCandidates>;

/** A distant label: the knowledge base holds this property for the candidate's pair. */
export const Label = z.object({
  candidate: z.int(),
  property: z.string(),
  /** The statement's qualifiers, wherever the group's sentences mention them. */
  roles: z.array(z.object({ role: z.string(), sentence: z.int(), referent: z.int() })),
  /** The same, wherever the page mentions them. */
  fillers: z.array(z.object({ role: z.string(), referent: z.int() })),
  /** The qualifier properties that the statement has, mentioned or not. */
  statedRoles: z.array(z.string()),
  /** A reviewer accepted the fact, so the noise filter has no say. */
  reviewed: z.literal(true).optional(),
});
export type Label = z.infer<typeof Label>;

export const LabelledPage = PageCandidates.extend({
  subject: z.string(),
  subjectTypes: z.array(z.string()),
  /** How many different values the subject has for each property. */
  stated: z.record(z.string(), z.int()),
  /** The properties of which an annotator has marked every fact, with all its qualifiers. */
  annotated: z.array(z.string()).optional(),
  /** The pairs of which a reviewer said that they do not hold a property. */
  rejected: z.array(z.object({ referent: z.int(), property: z.string() })).optional(),
  /** A page with none, and none rejected, teaches only the decoder. */
  labels: z.array(Label),
});
export type LabelledPage = z.infer<typeof LabelledPage>;

/** A value of the `groups` topic: a page's whole set, which replaces that of any older version. */
export const GroupsMessage = z.object({
  v: z.literal(1),
  page: PageRef,
  version: PageVersion,
  /** Absent where the page is gone, or has no candidate. */
  groups: LabelledPage.optional(),
});
export type GroupsMessage = z.infer<typeof GroupsMessage>;
