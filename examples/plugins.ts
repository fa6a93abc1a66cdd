// Reads a new format, links names to its own ids, and finds a relation of its own.
import { extract, registerParser } from 'factstream';
import { companies } from './plugins/companies.js';
import { subtitles } from './plugins/subtitles.js';
import { suppliers } from './plugins/suppliers.js';

const text = `1
00:00:01,000 --> 00:00:04,000
Halm AB supplies Nordvik Shipping.

2
00:00:05,000 --> 00:00:08,000
Halm AB is based in Lunsby.
`;

registerParser('srt', subtitles);
const facts = await extract([{ source: 'tv', pageId: 1, timestamp: '2024-03-01', format: 'srt', text }], {
  knowledgeBase: companies,
  relationExtractor: suppliers,
});

for (const { subject, propertyLabel, value, evidence } of facts) {
  const words = evidence[0]?.spans?.map(({ start, end }) => text.slice(start, end));
  if (value.type === 'entity')
    console.log(`${subject.id} ${propertyLabel} ${value.id} (${words?.join(', ')})`);
}
