import { InvalidArgumentError, type Option } from 'commander';
import { FILE_KINDS } from '../../../connectors/files/file-kind.js';
import { Revision } from '../../../schemas/revision.js';
import { formats } from '../../parse/parsers.js';
import { FIELDS, type Field, type FieldNames } from '../../parse/record.js';
import { option } from './options.js';

const itemId = (text: string): string => text.replace(/^q(?=\d+$)/, 'Q');

function sourceName(text: string): string {
  if (!Revision.shape.source.safeParse(text.trim()).success)
    throw new InvalidArgumentError('It must be a name of 1 to 128 characters, such as enwiki.');
  return text.trim();
}

function fieldNames(text: string, earlier: FieldNames = {}): FieldNames {
  const pairs = text.split(',').map((pair): [Field, string] => {
    const [, left = '', name = ''] = /^([^=]*)=(.*)$/.exec(pair) ?? [];
    const field = FIELDS.find((one) => one === left.trim().toLowerCase());
    if (field && name.trim()) return [field, name.trim()];
    throw new InvalidArgumentError(`It must be such as text=body,id=key, for any of ${FIELDS.join(', ')}.`);
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

/** The flags of `InputSettings`. */
export function inputOptions(): Option[] {
  return [
    option('--as <kind>', 'what a file holds (default: told from its name and content)').choices(FILE_KINDS),
    option(
      '--source <name>',
      "the collection or wiki of a file's pages (default: the dump's own, or file)",
    ).argParser(sourceName),
    option(
      '--fields <field=name,…>',
      'your own names in CSV, JSON lines or a topic, as in text=body,id=key',
    ).argParser(fieldNames),
    option('--text-format <format>', 'what the text of those records is (default: text)').choices(formats()),
    option('--latest-only', "of an XML dump, read only each page's newest revision"),
    option('--title <title>', "a single page's title (default: its bold name, or the file's)"),
    option('--subject <item>', 'the item that a single page is about, such as Q42').argParser(itemId),
  ];
}
