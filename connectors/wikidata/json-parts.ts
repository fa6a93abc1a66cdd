/** The members of an object that are wanted: `true` for all of a value, and `*`, alone, for any name. In an array it is of each element. */
export interface Shape {
  [name: string]: Shape | true;
}

interface Member {
  name: string;
  bytes: Buffer;
  inner: Member[] | true;
}

const [SPACE, QUOTE, COMMA, ZERO, NINE, COLON] = [0x20, 0x22, 0x2c, 0x30, 0x39, 0x3a];
const [OPEN_ARRAY, BACKSLASH, CLOSE_ARRAY] = [0x5b, 0x5c, 0x5d];
const [OPEN_OBJECT, CLOSE_OBJECT, NOT_ASCII] = [0x7b, 0x7d, 0x80];

function membersOf(shape: Shape): Member[] {
  return Object.entries(shape).map(([name, inner]) => ({
    name,
    bytes: Buffer.from(name),
    inner: inner === true || membersOf(inner),
  }));
}

function giveUp(): never {
  throw new SyntaxError('The JSON is broken or unusual');
}

function afterSpace(bytes: Buffer, place: number): number {
  while (place < bytes.length && bytes[place]! <= SPACE) place++;
  return place;
}

function afterValue(bytes: Buffer, start: number): number {
  for (let place = start, depth = 0, end = bytes.length; place < end; place++) {
    let byte = bytes[place];
    if (byte === QUOTE) {
      while (++place < end && (byte = bytes[place]) !== QUOTE) if (byte === BACKSLASH) place++;
      if (!depth) return place + 1;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      if (!depth) return place;
      if (!--depth) return place + 1;
    } else if (byte === COMMA && !depth) return place;
  }
  return giveUp();
}

function memberAt(bytes: Buffer, start: number, length: number, members: Member[]): Member | undefined {
  for (const member of members) {
    if (member.bytes.length !== length) continue;
    let same = 0;
    while (same < length && member.bytes[same] === bytes[start + same]) same++;
    if (same === length) return member;
  }
  return undefined;
}

/**
 * Parses only the wanted members of a JSON object, which for an entity is several times as fast as `JSON.parse`. Of the
 * rest it checks only that quotes and brackets close.
 */
export class JsonParts {
  readonly #members: Member[];
  #bytes: Buffer = Buffer.alloc(0);
  /** A character for each byte: to slice this is far cheaper than to decode each string. */
  #latin = '';
  #place = 0;
  /** Whether the last string was ASCII with no escape. */
  #wasPlain = false;

  constructor(shape: Shape) {
    this.#members = membersOf(shape);
  }

  /** The object that the bytes start with, and where it ends. Undefined where only `JSON.parse` can tell. */
  of(bytes: Buffer): { value: unknown; end: number } | undefined {
    this.#place = afterSpace(bytes, 0);
    if (bytes[this.#place] !== OPEN_OBJECT) return undefined;
    [this.#bytes, this.#latin] = [bytes, bytes.toString('latin1')];
    try {
      return { value: this.#object(this.#members), end: this.#place };
    } catch {
      return undefined;
    }
  }

  #afterString(start: number): number {
    const bytes = this.#bytes;
    for (let place = start + 1, seen = 0, end = bytes.length; place < end; place++) {
      const byte = bytes[place]!;
      if (byte === QUOTE) {
        this.#wasPlain = seen < NOT_ASCII;
        return place + 1;
      }
      seen |= byte;
      if (byte !== BACKSLASH) continue;
      seen = NOT_ASCII;
      place++;
    }
    return giveUp();
  }

  #object(members: Member[]): Record<string, unknown> {
    const bytes = this.#bytes;
    const object: Record<string, unknown> = {};
    const any = members[0]?.name === '*' ? members[0] : undefined;
    let place = afterSpace(bytes, this.#place + 1);
    for (let isFirst = true; bytes[place] !== CLOSE_OBJECT; isFirst = false) {
      if (!isFirst) place = bytes[place] === COMMA ? afterSpace(bytes, place + 1) : giveUp();
      if (bytes[place] !== QUOTE) giveUp();
      const start = place + 1;
      const end = this.#afterString(place) - 1;
      place = afterSpace(bytes, end + 1);
      if (!this.#wasPlain || bytes[place] !== COLON) giveUp();
      place = afterSpace(bytes, place + 1);
      const member = any ?? memberAt(bytes, start, end - start, members);
      if (member) {
        const name = any ? this.#latin.slice(start, end) : member.name;
        if (any && name === '__proto__') giveUp();
        object[name] = this.#value(place, member.inner);
      }
      place = afterSpace(bytes, member ? this.#place : afterValue(bytes, place));
    }
    this.#place = place + 1;
    return object;
  }

  #array(members: Member[]): unknown[] {
    const bytes = this.#bytes;
    const array: unknown[] = [];
    let place = afterSpace(bytes, this.#place + 1);
    while (bytes[place] !== CLOSE_ARRAY) {
      if (array.length) place = bytes[place] === COMMA ? afterSpace(bytes, place + 1) : giveUp();
      array.push(this.#value(place, members));
      place = afterSpace(bytes, this.#place);
    }
    this.#place = place + 1;
    return array;
  }

  #value(start: number, members: Member[] | true): unknown {
    const bytes = this.#bytes;
    const first = bytes[start] ?? giveUp();
    this.#place = start;
    if (members !== true && first === OPEN_OBJECT) return this.#object(members);
    if (members !== true && first === OPEN_ARRAY) return this.#array(members);
    const end = (this.#place = first === QUOTE ? this.#afterString(start) : afterValue(bytes, start));
    if (first === QUOTE && this.#wasPlain) return this.#latin.slice(start + 1, end - 1);
    const number = first > ZERO && first <= NINE && Number(this.#latin.slice(start, end));
    return number || JSON.parse(bytes.toString('utf8', start, end));
  }
}
