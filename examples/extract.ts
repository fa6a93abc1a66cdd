// Loads the model once, reads a stream of texts, and shows where each fact was found.
import { createExtractor, extractFacts } from 'factstream';
import { from } from 'rxjs';

const texts = ['Halm AB is based in Lunsby.', 'Nordvik Shipping acquired Halm AB in 2019.'];

const extractor = await createExtractor();
await from(texts)
  .pipe(extractFacts(extractor))
  .forEach(({ revision, facts }) => {
    for (const { propertyLabel, evidence } of facts) {
      const words = evidence[0]?.spans?.map(
        ({ role, start, end }) => `${role} = ${revision.text?.slice(start, end)}`,
      );
      console.log(`${propertyLabel}: ${words?.join(', ')}`);
    }
  });
await extractor.close();
