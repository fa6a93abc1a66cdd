/** Prints the seconds that the starter's encoder takes over some windows. Usage: node encoder-alone.js WINDOWS.json */
import { readFileSync } from 'node:fs';
import { readModelFolder } from '../../../connectors/files/model-folder.js';
import { openEncoder } from '../../../connectors/onnx/encoder.js';
import type { EncoderInput } from '../../../src/encode/input.js';
import { spansOf } from '../../../src/encode/mentions.js';
import { inRepository } from '../../workspace.js';

const encoder = await openEncoder(readModelFolder(inRepository('starter')).encoder);
const windows = JSON.parse(readFileSync(process.argv[2]!, 'utf8')) as EncoderInput[];

const started = performance.now();
for (const window of windows) await encoder.encode(window.pieces, window.shapes, spansOf(window));
console.log((performance.now() - started) / 1000);
