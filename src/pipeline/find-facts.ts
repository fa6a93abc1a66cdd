import type { PageFact } from '../../schemas/fact.js';
import type { ModelFiles } from '../../schemas/model.js';
import { constraintsOf, propertiesOf, rulesFor } from '../constraints/rules.js';
import { decode, type Decoded } from '../decoding/decode.js';
import { hypothesesOf } from '../decoding/hypotheses.js';
import { typesOf } from '../facts/classes.js';
import { valueKey } from '../facts/identity.js';
import { nameFacts, type Naming } from '../facts/name-facts.js';
import { compareText } from '../facts/version.js';
import { asideViews } from '../labeling/asides.js';
import { withoutMisread, type View } from '../labeling/views.js';
import type { LinkedPage } from '../linking/linked-page.js';
import { at } from '../lists.js';
import { Memo, serialOf } from '../memo.js';
import { generalPart, ownProperties, partsOf } from '../model/parts.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import type { Reader } from '../ports/tensors.js';
import type { AnalysedPage } from './page-steps.js';

export interface FactPorts {
  kb: KnowledgeBase;
  reader: Reader;
  /** If given, the facts of other properties are left out. */
  properties?: readonly string[];
}

/** One subject's view, as one part of a model decoded it. */
export interface DecodedView extends Decoded, Naming {
  /** Whether a property is this part's to report, and wanted. */
  reports: (claim: { property: string }) => boolean;
}

/** Reads views with a model that has no base, and decodes each. */
export async function decodeViews(
  views: readonly View[],
  { entities: mentioned }: Pick<LinkedPage, 'entities'>,
  model: ModelFiles,
  { reader, kb }: FactPorts,
): Promise<(Decoded & Naming)[]> {
  if (!views.some(({ candidates }) => candidates.candidates.length)) return [];
  const { spec } = model;
  const [properties, readings] = await Promise.all([
    propertiesOf(spec, kb),
    reader.read(
      model,
      views.map(({ candidates }) => candidates),
    ),
  ]);
  const constraints = constraintsOf(spec, properties);
  const entities = { get: (id: string) => properties.get(id) ?? mentioned.get(id) };
  const decoded: (Decoded & Naming)[] = [];
  for (const [i, view] of views.entries()) {
    const { subject, candidates: page } = view;
    const hypotheses = hypothesesOf(page, withoutMisread(view, at(readings, i)));
    const rules = await rulesFor(
      hypotheses,
      { id: subject.id, types: typesOf(entities.get(subject.id)) },
      constraints,
      kb,
    );
    decoded.push({
      ...decode(page, hypotheses, rules, spec.decoder),
      subject,
      page,
      constraints,
      entities,
      labels: spec.labels,
    });
  }
  return decoded;
}

/** A page's own subjects first, and then, if the model is general or has a base, all else that it names. */
export async function decodePage(
  { linked, views }: Pick<AnalysedPage, 'linked' | 'views'>,
  model: ModelFiles,
  ports: FactPorts,
): Promise<DecodedView[]> {
  const [{ own, base }, general, taught] = [
    partsOf(model),
    generalPart(model),
    ownProperties(model.spec, linked.topics !== undefined),
  ];
  const pass = async (
    some: View[],
    part: ModelFiles | undefined,
    has: (property: string) => boolean,
  ): Promise<DecodedView[]> => {
    const reports: DecodedView['reports'] = ({ property }) =>
      has(property) && (ports.properties?.includes(property) ?? true);
    if (!part?.spec.properties.some(({ id }) => reports({ property: id }))) return [];
    return (await decodeViews(some, linked, part, ports)).map((decoded) => ({ ...decoded, reports }));
  };
  const passes = await Promise.all([
    pass(views, own, (property) => taught.has(property)),
    pass(views, base, (property) => !taught.has(property)),
    pass(general ? asideViews(linked) : [], general, () => true),
  ]);
  return passes.flat();
}

export function factsOf(views: readonly DecodedView[]): PageFact[] {
  const facts: PageFact[] = [];
  // A topic has a view of its own clauses and may have one of the others, and the first has the say on a triple.
  const said = new Set<string>();
  const tripleOf = ({ subject, property, value }: PageFact): string =>
    `${subject.id} ${property} ${valueKey(value)}`;
  for (const decoded of views) {
    const fresh = nameFacts(decoded.findings.filter(decoded.reports), decoded).filter(
      (fact) => !said.has(tripleOf(fact)),
    );
    for (const fact of fresh) said.add(tripleOf(fact));
    facts.push(...fresh);
  }
  return facts.sort((a, b) => compareText(a.id, b.id));
}

/** For as many pages as `analysePage` remembers. */
const found = new Memo<Promise<readonly PageFact[]>>(500);

export function findFacts(
  page: Pick<AnalysedPage, 'linked' | 'views'>,
  model: ModelFiles,
  ports: FactPorts,
): Promise<readonly PageFact[]> {
  const work = async (): Promise<PageFact[]> => factsOf(await decodePage(page, model, ports));
  const serials = [page.linked, page.views, model, ports.kb].map(serialOf);
  return ports.kb.isFixed ? found.get(JSON.stringify([serials, ports.properties]), work) : work();
}
