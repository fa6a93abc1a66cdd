import { join } from 'node:path';
import { readJson, readJsonLines } from '../../dist/connectors/files/records.js';
import { docRedTexts } from '../../dist/src/corpora/docred.js';
import { hyperRedTexts } from '../../dist/src/corpora/hyperred.js';
import { biographies } from './biographies.js';
import { knowledgeNetTexts } from './knowledgenet.js';

const propertiesOf = (texts) => [
  ...new Set(texts.flatMap(({ facts }) => facts.map(({ property }) => property))),
];

/** Wikidata's properties, as a map from id to label. */
export async function readLabels(data) {
  const { json } = await readJson(join(data, 'wikimedia/properties/properties_2022.json.gz'));
  return new Map(json.map(({ id, label }) => [id, label]));
}

/** The annotated corpora's texts for training and for testing, each with the properties that it was annotated for. */
export async function readCorpora(data, labels) {
  const path = (name) => join(data, 'benchmarks', name);
  const docRed = async (name) => {
    const texts = docRedTexts(await readJson(path(name)));
    const properties = propertiesOf(texts);
    // Half are read as articles and half as plain text, since the model is to read both.
    return texts.map((text, i) => ({ text, properties, asArticle: i % 2 === 0 }));
  };

  const ids = new Map([...labels].map(([id, label]) => [label, id]));
  const withIds = (claims) =>
    claims.flatMap((claim) =>
      ids.has(claim.property) ? { ...claim, property: ids.get(claim.property) } : [],
    );
  // HyperRED marks only facts that have a qualifier, so a sentence is taken to be complete for its own properties alone.
  const sentences = (texts) =>
    texts.map((named) => {
      const text = {
        ...named,
        facts: withIds(named.facts).map((fact) => ({ ...fact, qualifiers: withIds(fact.qualifiers) })),
      };
      return { text, properties: propertiesOf([text]) };
    });
  const hyperRed = hyperRedTexts(await readJsonLines(path('hyperred/sentences.jsonl.gz')));

  const passages = await readJsonLines(path('knowledgenet/annotations.jsonl.gz'));
  const folds = (isWanted) => knowledgeNetTexts(passages.filter(({ json }) => isWanted(json.fold)));
  return {
    train: [
      ...(await docRed('docred/docred_train_annotated.json.gz')),
      ...sentences(hyperRed.train),
      ...folds((fold) => fold < 4),
      ...biographies(1200),
    ],
    test: [
      ...(await docRed('docred/redocred_dev.json.gz')),
      ...sentences(hyperRed.test),
      ...folds((fold) => fold === 4),
    ],
  };
}
