/**
 * What QuickStatements does to an item's JSON, by the rules of its `quickstatements.php` (magnusmanske/quickstatements,
 * f5d325d). It shares no code with the export.
 */
const ENTITY = 'http://www.wikidata.org/entity/';

export function snakOf(text: string) {
  if (text === 'novalue' || text === 'somevalue') return { snaktype: text };
  const snak = (type: string, value) => ({ snaktype: 'value', datavalue: { type, value } });
  if (/^Q\d+$/.test(text)) return snak('wikibase-entityid', { id: text });
  if (/^".*"$/.test(text)) return snak('string', text.slice(1, -1).trim());
  const [, time, precision, julian] = /^([+-]\d+-\d\d-\d\dT00:00:00Z)\/(\d+)(\/J)?$/.exec(text) ?? [];
  const calendarmodel = ENTITY + (julian ? 'Q1985786' : 'Q1985727');
  if (time) return snak('time', { time, precision: Number(precision), calendarmodel });
  const [, amount, unit] = /^([+-]?\d+(?:\.\d+)?)(?:U(\d+))?$/.exec(text) ?? [];
  if (amount) return snak('quantity', { amount, unit: unit ? `${ENTITY}Q${unit}` : '1' });
  throw new Error(`Unknown V1 value format: ${text}`);
}

const identical = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** `compareDatavalue`: a time needs the same text, precision and calendar, and a quantity only the same amount. */
function matches({ datavalue: a }, { datavalue: b }) {
  if (a?.type !== b.type) return false;
  return a.type === 'quantity' ? Number(a.value.amount) === Number(b.value.amount) : identical(a, b);
}

export function runBatch(claimsBefore, commands: string[]) {
  const claims = structuredClone(claimsBefore);
  for (const command of commands) {
    const [, property, value, ...rest] = command.split('\t');
    const mainsnak = snakOf(value!);
    const statements = (claims[property!] ??= []);
    // `getStatementID` takes the last, whatever its rank or qualifiers.
    let statement = statements.findLast((one) => matches(one.mainsnak, mainsnak));
    if (!statement) statements.push((statement = { mainsnak, rank: 'normal', qualifiers: {} }));
    while (rest.length) {
      const [key, snak] = [rest.shift()!, snakOf(rest.shift()!)];
      const snaks = key.startsWith('S') ? (statement.references ??= []) : (statement.qualifiers[key] ??= []);
      if (!snaks.some((one) => identical(one, snak))) snaks.push(snak);
    }
  }
  return claims;
}
