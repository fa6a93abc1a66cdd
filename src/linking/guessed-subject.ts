import type { LinkedSentence, Mention, NamedEntity } from './linked-page.js';

const AFTER_PREPOSITION =
  /\b(in|at|on|near|from|to|of|for|by|with|after|before|during|since|under) (the )?$/i;
const LONGEST_PREPOSITION = 12;

/** The entity that a sentence is about: the first that no preposition introduces. */
function topicOf({ text, mentions }: LinkedSentence): Mention | undefined {
  return mentions.find(
    ({ start, value }) =>
      value.type === 'entity' &&
      !AFTER_PREPOSITION.test(text.slice(Math.max(0, start - LONGEST_PREPOSITION), start)),
  );
}

/** What a text with no stated subject is about: what its title names, or else its first topic. */
export function guessSubject(
  sentences: LinkedSentence[],
  title: string | undefined,
): NamedEntity | undefined {
  const named = sentences.flatMap(({ text, mentions }) =>
    mentions.filter(
      ({ start, end, value }) =>
        value.type === 'entity' && [value.label, text.slice(start, end)].includes(title ?? ''),
    ),
  );
  const [mention] = named.length ? named : sentences.flatMap((sentence) => topicOf(sentence) ?? []);
  return mention?.value as NamedEntity | undefined;
}

/** Such a text may turn to someone else. From there until it names the subject again, "she" is not the subject. */
export function withoutStrayAnaphors(
  sentences: LinkedSentence[],
  subject: NamedEntity,
  anaphors: string[],
): LinkedSentence[] {
  let inFocus = false;
  return sentences.map((sentence) => {
    const isAnaphor = ({ start, end }: Mention): boolean =>
      anaphors.includes(sentence.text.slice(start, end));
    const topic = topicOf(sentence);
    if (topic && !isAnaphor(topic)) inFocus = topic.value.type === 'entity' && topic.value.id === subject.id;
    return inFocus
      ? sentence
      : { ...sentence, mentions: sentence.mentions.filter((mention) => !isAnaphor(mention)) };
  });
}
