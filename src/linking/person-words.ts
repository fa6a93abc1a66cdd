import { wordSet } from '../text/grammar.js';

export type Gender = 'male' | 'female';

function byGender(male: string, female: string, either = ''): ReadonlyMap<string, Gender | undefined> {
  const entries = (words: string, gender?: Gender): [string, Gender | undefined][] =>
    (words.match(/\S+/g) ?? []).map((word) => [word, gender]);
  return new Map([...entries(male, 'male'), ...entries(female, 'female'), ...entries(either)]);
}

/** What stands before a person's name without being part of it, in lower case and with no full stop. */
export const TITLES = byGender(
  'mr sir lord king prince duke count baron emperor pope father brother chairman congressman',
  'mrs ms miss dame lady queen princess duchess countess baroness empress sister madame chairwoman congresswoman',
  'dr doctor professor prof president senator sen rep representative governor gov mayor minister chancellor ' +
    'secretary judge general colonel captain major lieutenant admiral bishop reverend rev ceo director coach',
);

/** Nouns that bring another person into a sentence, named or not. */
export const PERSON_NOUNS = byGender(
  'father son brother husband uncle nephew grandfather grandson stepfather widower man boy',
  'mother daughter sister wife aunt niece grandmother granddaughter stepmother widow woman girl',
  'cousin friend partner child parents children colleague successor predecessor opponent',
);

/** Common given names that nearly always have one gender. */
export const GIVEN_NAMES = byGender(
  'Aaron Abraham Adam Adolf Ahmed Alan Albert Alexander Alfred Anders Andrew Anthony Anton Antonio Arthur Ben ' +
    'Benjamin Bernard Bill Bob Boris Brian Bruce Carl Carlos Charles Christopher Daniel David Dennis Donald Douglas ' +
    'Edward Edwin Eric Erik Ernest Eugene Felix Francesco Francisco Frank Franz Fred Frederick Friedrich Gary Georg ' +
    'George Giovanni Giuseppe Gordon Hans Harold Harry Heinrich Henri Henry Herbert Howard Hugh Hugo Ian Igor Isaac ' +
    'Ivan Jack Jacob Jacques James Jason Jeff Jim Joe Johann John Jonathan Jorge José Joseph Juan Karl Keith Kenneth ' +
    'Kevin Lars Leo Louis Luis Manuel Marco Mario Mark Martin Matthew Michael Mike Mohammed Muhammad Nicholas Oliver ' +
    'Omar Oscar Otto Pablo Patrick Paul Pedro Peter Philip Pierre Ralph Raymond Richard Robert Roger Ronald Samuel ' +
    'Scott Sergei Simon Stephen Steve Steven Theodore Thomas Tim Timothy Tom Tony Victor Vladimir Walter Wilhelm William',
  'Ada Agnes Alexandra Alice Amanda Amy Ana Angela Ann Anna Anne Barbara Betty Carmen Caroline Catherine Charlotte ' +
    'Christina Christine Claire Clara Deborah Diana Diane Donna Dorothy Edith Eleanor Elena Elisabeth Elizabeth Ellen ' +
    'Emily Emma Eva Fatima Florence Frances Grace Hannah Helen Helena Ida Ingrid Irene Isabel Isabella Jane Janet ' +
    'Jennifer Jessica Joanna Judith Julia Julie Karen Kate Katherine Kathleen Laura Linda Lisa Louise Lucy Margaret ' +
    'Maria María Marie Martha Mary Michelle Nancy Natalie Nicole Nina Nora Olga Olivia Patricia Rachel Rebecca Rosa ' +
    'Rose Ruth Sandra Sara Sarah Sofia Sophia Sophie Susan Teresa Vera Victoria',
);

/** Words that a firm's name is often said without. */
export const COMPANY_ENDINGS = wordSet(
  'inc incorporated corp corporation co company ltd limited llc plc ag gmbh group holdings',
);

export const ORGANISATION_WORDS = wordSet(
  `${[...COMPANY_ENDINGS].join(' ')} university college school academy institute institution conservatory bank ` +
    'party club fc team band orchestra society association union league council board committee commission agency ' +
    'department ministry foundation museum hospital church army navy force records press times news airlines ' +
    'airways railway systems technologies industries motors studios works labs congress senate parliament court',
);

export const THING_WORDS = wordSet(
  'city county state states kingdom republic province district river lake island islands mount mountains valley ' +
    'bay sea street road park dam bridge station airport award awards prize cup championship games festival war ' +
    'battle act treaty new north south east northern southern eastern western united national international',
);

/** The nouns by which a sentence such as "X is a port" defines something that is no person. */
export const THING_NOUNS = wordSet(
  'album song single film movie novel book play opera series show game magazine newspaper journal city town village ' +
    'port municipality county district region country island river lake mountain building station bridge ship species',
);

export const ORGANISATION_NOUNS = wordSet(
  'company firm corporation manufacturer bank airline band group duo club team party organisation organization ' +
    'charity agency university college school',
);
