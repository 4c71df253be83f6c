import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CaptureModule, ShaderText } from '../../../protocol/capture.js';
import type { Origin } from '../../../protocol/plugin-source.js';
import { readCapture } from './read.js';

const [HEAD, TAIL] = ['export default JSON.parse(', ');\n'];

const asCaptured = ({ path, code, captured = code }: ShaderText): ShaderText => ({
  path: `${path} as captured`,
  code: captured,
});

/** `entry` is its capture.json. With an `origin`, it is a side of `ab`. */
export function captureModuleOf(entry: string, origin?: Origin): CaptureModule {
  const { folder, capture, shaders, dataPaths } = readCapture(dirname(entry));
  const texts = Object.entries(shaders).map(([file, text]) => [file, origin?.isAsCaptured ? asCaptured(text) : text]);
  return {
    primbenchCapture: {
      name: origin?.successor ? readCapture(dirname(origin.successor)).capture.name : capture.name,
      path: folder.label,
      capture,
      shaders: Object.fromEntries(texts),
      isCompared: origin !== undefined,
    },
    data: dataPaths.map((path) => pathToFileURL(path).href),
  };
}

/** A module of data alone, for a snapshot or a browser. As a literal, a key `__proto__` would not be data. */
export const captureModuleText = (module: CaptureModule): string =>
  HEAD + JSON.stringify(JSON.stringify(module)) + TAIL;

export const captureModuleIn = (text: string): CaptureModule =>
  JSON.parse(JSON.parse(text.slice(HEAD.length, -TAIL.length)));
