export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(' '));
}

export const ARTICLES = wordSet('a an the');

export const PREPOSITIONS = wordSet(
  'in at on near from to of for by with without within under over into onto against about among between through ' +
    'throughout across along alongside around behind beside beyond despite during like unlike outside inside ' +
    'toward towards upon via including following than after before since until as',
);

/** The prepositions after which a name is most likely a place's. */
export const LOCATIVES = wordSet('in at near across throughout outside');

/** The words that may open a clause. The last few are prepositions too. */
export const CONJUNCTIONS = wordSet(
  'and but or nor yet so although though while whilst whereas because when whenever where if unless that whom ' +
    'however then after before since until as',
);

export const AUXILIARIES = wordSet(
  'is are was were has have had do does did will would can could may might shall should must ' +
    'isn aren wasn weren hasn haven hadn don doesn didn wouldn couldn shouldn cannot',
);

const IRREGULAR_PAST = wordSet(
  'became began won lost led left wrote took made ran held met gave went came sang taught built sold spent said ' +
    'grew spoke bought brought chose drew drove fell fled flew fought found got kept knew paid put read rose sat ' +
    'saw sent set sought stood told thought threw wed withdrew oversaw undertook beat broke felt quit shot struck',
);

const ADVERBS = wordSet(
  'also later then now still never not once soon first often again already always thus instead too himself herself',
);

/** Whether a word in lower case is an auxiliary or a past tense. A present tense looks like any plural. */
export function isVerb(word: string): boolean {
  return AUXILIARIES.has(word) || IRREGULAR_PAST.has(word) || (word.length > 3 && word.endsWith('ed'));
}

export function isAdverb(word: string): boolean {
  return ADVERBS.has(word) || (word.length > 5 && word.endsWith('ly') && word !== 'family');
}

export function isPossessivePronoun(word: string): boolean {
  return /^(his|her|its|their)$/i.test(word);
}
