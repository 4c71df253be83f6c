import { unicodeEscape } from './text.js';

/** JSON and a line break. It also escapes the control characters that `JSON.stringify` lets through to a terminal. */
export function toJson(value: unknown, indent = 0): string {
  return `${JSON.stringify(value, undefined, indent).replace(/[\u007f-\u009f\u2028\u2029]/g, unicodeEscape)}\n`;
}
