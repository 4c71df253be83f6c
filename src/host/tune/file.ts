import { toJson } from '../../analysis/report/to-json.js';
import { messageOf, UsageError } from '../../base/errors.js';
import { refuseTooDeep } from '../../results/depth.js';
import { schemaProblem } from '../../results/schema.js';
import { pathLabel, readText } from '../files/read-text.js';
import type { TunedFile } from './generated/tuned.js';

function repeatedId({ groups }: TunedFile): string | undefined {
  const seen = new Set<string>();
  const at = groups.findIndex(({ id }) => seen.size === seen.add(id).size);
  return at < 0 ? undefined : `.groups[${at}].id is that of an earlier group: ${JSON.stringify(groups[at]?.id)}`;
}

function problemOf(value: unknown): string | undefined {
  return schemaProblem('tuned.schema.json', value) ?? repeatedId(value as TunedFile);
}

function parseJson(text: string, label: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? '' : ` in line ${text.slice(0, Number(position)).split('\n').length}`;
    throw new UsageError(`${label} is not valid JSON${line}: ${messageOf(error)}.`);
  }
}

export async function readTuned(path: string): Promise<TunedFile> {
  const value = parseJson(await readText(path), pathLabel(path));
  refuseTooDeep(value, pathLabel(path));
  const problem = problemOf(value);
  if (problem) throw new UsageError(`${pathLabel(path)} is not a file that primbench tune writes: ${problem}.`);
  return value as TunedFile;
}

export function formatTuned(file: TunedFile): string {
  const problem = problemOf(file);
  if (problem) throw new Error(`The tuned file breaks its schema: ${problem}.`);
  return toJson(file, 2);
}
