import type { Fact } from '../../../schemas/fact.js';
import { termOf } from '../../graph/terms.js';
import { readModelHistory } from '../../train/models/history.js';
import { promotedRates } from '../../monitor/filter-rates.js';
import { percent, table } from '../format.js';
import type { Wiring } from '../wiring.js';

const NEW_FACTS = 4;

const OFFICES = `MATCH (f:Fact {property: 'P39', status: 'active', wikidata: 'missing'})-[:SUBJECT]->(who:Entity),
      (f)-[:VALUE]->(office:Entity), (f)-[:QUALIFIER {property: 'P580'}]->(a:Literal),
      (f)-[:QUALIFIER {property: 'P582'}]->(b:Literal)
RETURN who.label AS person, office.label AS office, a.year AS since, b.year AS until ORDER BY since, person LIMIT 5`;

const RETRACTIONS = `MATCH (who:Entity)<-[:SUBJECT]-(f:Fact {property: 'P19'})-[:VALUE]->(town:Entity),
      (e:Evidence {live: false})-[:SUPPORTS]->(f)
RETURN DISTINCT who.label AS person, town.label AS birthplace, e.removedReason AS retiredBy, f.status AS now
ORDER BY person, birthplace`;

/** What the sample run found: new facts with their sentences, a Cypher answer, and the filter's rates. */
export async function tour(wiring: Wiring): Promise<string> {
  const graph = await wiring.graphReader();
  const found: Fact[] = [];
  for await (const fact of graph.activeFacts())
    if (fact.wikidata === 'missing' && fact.qualifiers.length) found.push(fact);
  const spread = ({ evidence }: Fact): number =>
    Math.max(...evidence.map(({ sentences }) => sentences.length));
  const shown = found
    .sort((a, b) => Math.min(2, spread(b)) - Math.min(2, spread(a)) || b.confidence - a.confidence)
    .slice(0, NEW_FACTS);

  const filter = promotedRates(await readModelHistory(await wiring.log()));
  const labels = await (
    await wiring.knowledge.open('borrow')
  ).entities(filter.map(({ property }) => property));
  const rates = filter.map(({ property, seen, dropped }) => ({
    property: `${property} ${labels.get(property)?.label ?? ''}`,
    seen,
    dropped,
    rate: percent(dropped / seen),
  }));
  return [
    `\nNew facts, which the sample's Wikidata lacks (${shown.length} of the ${found.length} that have qualifiers)`,
    ...shown.map(describeFact),
    'A Cypher question: who held an office that Wikidata does not know of, and when?',
    indent(OFFICES),
    indent(table(await graph.query(OFFICES))),
    'Birthplaces that the later edits touched: a deleted page, and a vandal whose edit was reverted',
    indent(table(await graph.query(RETRACTIONS))),
    'The noise filter: distant labels that it saw, and kept out of training',
    indent(table(rates)),
    `Explore it in your browser:  npx factstream serve --data ${wiring.data}`,
  ].join('\n\n');
}

function indent(text: string): string {
  return text.replace(/^/gm, '  ');
}

function describeFact({ subject, propertyLabel, value, qualifiers, confidence, evidence }: Fact): string {
  const { sentences } = evidence.reduce((a, b) => (b.sentences.length > a.sentences.length ? b : a));
  return indent(
    [
      `${subject.label} — ${propertyLabel} — ${termOf(value).node.label}  (confidence ${confidence.toFixed(2)})`,
      ...qualifiers.map(
        (qualifier) => `    ${qualifier.propertyLabel}: ${termOf(qualifier.value).node.label}`,
      ),
      ...sentences.map((sentence) => `    “${sentence}”`),
    ].join('\n'),
  );
}
