import { existsSync, readdirSync, readFileSync } from 'node:fs';

export function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined; // A sleeping card refuses to be read.
  }
}

export const entriesOf = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);
