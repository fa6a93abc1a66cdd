/** The classes are Wikidata's own; every other item is invented. */
export const CLASSES = {
  person: { id: 'Q5', label: 'human' },
  town: { id: 'Q3957', label: 'town' },
  school: { id: 'Q3918', label: 'university' },
  office: { id: 'Q4164871', label: 'position' },
  employer: { id: 'Q4830453', label: 'business' },
  degree: { id: 'Q189533', label: 'academic degree' },
};

export interface SampleItem {
  id: string;
  kind: keyof typeof CLASSES;
  label: string;
}

export const itemId = (index: number): string => `Q${9_000_000_001 + index}`;

/** The places and institutions of Velmark, an invented country. */
export const INSTITUTIONS: SampleItem[] = [];

const list = (names: string): string[] => names.split(/,\s+/);

const items = (kind: SampleItem['kind']) => (labels: TemplateStringsArray) => {
  const added = list(labels.join()).map((label, i) => ({ id: itemId(INSTITUTIONS.length + i), kind, label }));
  INSTITUTIONS.push(...added);
  return added;
};

export const TOWNS = items('town')`Aldermere, Brackwater, Corvane, Dunmarrow, Eskholt, Fennwick, Galdry,
  Harrowmere, Istrel, Jorvale, Kestmouth, Lunsby, Marnholt, Nethercombe, Oskerry, Pellworth, Quillhaven, Rookmere,
  Sarnby, Thessick, Ulvermoor, Varnhaven, Wendmoor, Yarrowby`;
export const SCHOOLS = items('school')`University of Corvane, University of Istrel, University of Varnhaven,
  University of Galdry, Eskholt Polytechnic, Lunsby College, Rookmere Academy, Thessick Institute,
  Saint Odrin College, Pellworth School of Mines, Northern Maritime University, Oskerry Conservatory`;
export const OFFICES = items('office')`Mayor of Corvane, Mayor of Istrel, Mayor of Kestmouth,
  Governor of the Sarn Isles, Governor of Upper Velmark, Minister of Harbours, Minister of Forests,
  Minister of Posts, Speaker of the Velmark Assembly, Treasurer of Velmark, Keeper of the Lights,
  Warden of the Marches`;
export const EMPLOYERS = items('employer')`Brackwater Ironworks, Velmark State Railway, Tollan Glassworks,
  Corvane Courier, Heron Shipping Line, Bank of Fennwick, Marnholt Paper Mills, Quillhaven Press,
  Ostrey Telegraph Company, Dunmarrow Instruments, Lantern Assurance, Wendmoor Salt Company`;
export const DEGREES = items('degree')`Doctorate, Master's degree, Bachelor's degree, Licentiate`;

export const GIVEN_NAMES = {
  she: list(`Adela, Brisa, Calla, Dorit, Edda, Fenna, Gesine, Halla, Ilse, Jorun, Katrin, Liesl, Maren, Nessa,
    Odile, Petra, Runa, Signe, Tove, Ulla`),
  he: list(`Anselm, Bertil, Casper, Dagan, Emeric, Florian, Gerrit, Henrik, Isidor, Joren, Konrad, Lorenz, Matthis,
    Niklas, Osric, Piet, Rasmus, Soren, Tobiah, Ulric`),
};

export const SURNAMES = list(
  'Ash, Brem, Cald, Dor, Elm, Farr, Gren, Holl, Kess, Lorr, Mard, Nol, Prem, Tarv, Wex',
).flatMap((stem) =>
  list('avik, berry, endal, icott, ivar, oway, quist, uster').map((ending) => stem + ending),
);

export const OCCUPATIONS = list(`chemist, surveyor, historian, botanist, lawyer, mathematician, geologist,
  journalist, cartographer, physician, translator, civil engineer`);
