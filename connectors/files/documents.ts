import { UnsupportedError } from '../../src/core/ports/input.js';

interface DocumentKind {
  name: string;
  extension: RegExp;
  /** Of its first bytes, as Latin-1. */
  signature?: RegExp;
  /** Writes text beside the file. */
  command: string;
}

const KINDS: DocumentKind[] = [
  { name: 'a PDF file', extension: /\.pdf$/i, signature: /^%PDF-\d/, command: 'pdftotext FILE' },
  {
    name: 'an RTF file',
    extension: /\.rtf$/i,
    signature: /^\W{0,9}\{\\rtf/,
    command: 'pandoc FILE -o NAME.md',
  },
  {
    name: 'a Word file',
    extension: /\.docx$/i,
    signature: /^PK[^]*word\/(?:document|_rels)/,
    command: 'pandoc FILE -o NAME.md',
  },
  { name: 'an OpenDocument file', extension: /\.odt$/i, command: 'pandoc FILE -o NAME.md' },
  { name: 'a spreadsheet', extension: /\.(?:xlsx?|ods)$/i, command: 'soffice --convert-to csv FILE' },
  {
    name: 'a Word file',
    extension: /\.doc$/i,
    signature: /^ÐÏ.à¡±/,
    command: 'soffice --convert-to txt FILE',
  },
];

/** Throws `UnsupportedError`, with how to convert it, if a file's name or start is that of an office document. */
export function refuseDocument(name: string, head: Buffer = Buffer.alloc(0)): void {
  const start = head.toString('latin1', 0, 4096);
  const kind =
    KINDS.find(({ extension }) => extension.test(name)) ??
    KINDS.find(({ signature }) => signature?.test(start));
  if (kind)
    throw new UnsupportedError(
      `${name} is ${kind.name}, which factstream does not read: convert it first, as in: ${kind.command}`,
    );
}
