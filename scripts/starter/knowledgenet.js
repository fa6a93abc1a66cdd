import { groupBy } from '../../dist/src/lists.js';

/** KnowledgeNet's properties as Wikidata's. One that Wikidata splits in two (employer or member of) is the commoner. */
const PROPERTIES = {
  PLACE_OF_RESIDENCE: 'P551',
  EMPLOYEE_OR_MEMBER_OF: 'P108',
  SPOUSE: 'P26',
  PLACE_OF_BIRTH: 'P19',
  HEADQUARTERS: 'P159',
  EDUCATED_AT: 'P69',
  CHILD_OF: 'P40',
  DATE_OF_BIRTH: 'P569',
  NATIONALITY: 'P27',
  FOUNDED_BY: 'P112',
  POLITICAL_AFFILIATION: 'P102',
  CEO: 'P169',
  DATE_OF_DEATH: 'P570',
  DATE_FOUNDED: 'P571',
  SUBSIDIARY_OF: 'P749',
};

/** Each passage as an annotated text, with the properties that it was annotated for. */
export function knowledgeNetTexts(lines) {
  const records = lines.map(({ json }) => json);
  return [...groupBy(records, ({ doc, passage }) => `${doc} ${passage}`).values()].map((own) => {
    const [{ doc, passage, text }] = own;
    const spans = new Map();
    const thingAt = ([start, end]) => {
      const key = `${start} ${end}`;
      if (!spans.has(key))
        spans.set(key, { start: start - passage[0], end: end - passage[0], thing: spans.size });
      return spans.get(key).thing;
    };
    const facts = own
      .filter(({ subjectText }) => subjectText !== null)
      .map(({ subject, property, object }) => {
        // CHILD_OF runs from the child to the parent, and P40 the other way.
        const [from, to] = property === 'CHILD_OF' ? [object, subject] : [subject, object];
        return { subject: thingAt(from), property: PROPERTIES[property], value: thingAt(to), qualifiers: [] };
      });
    return {
      text: { id: `knowledgenet ${doc}`, sentences: [{ text, spans: [...spans.values()] }], facts },
      properties: [...new Set(own.map(({ property }) => PROPERTIES[property]))],
    };
  });
}
