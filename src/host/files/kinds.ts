import { existsSync } from 'node:fs';
import { UsageError } from '../../base/errors.js';
import { readText } from './read-text.js';

/** One kind of file that primbench writes. It replaces a file only with another of the same kind. */
export interface FileKind {
  /** To follow "is not". */
  readonly name: string;
  /** The text has no byte-order mark, no CRLF and no leading space. */
  matches(text: string): boolean;
}

/** The value under these keys, if the text is JSON. */
function valueAt(text: string, ...keys: string[]): unknown {
  try {
    return keys.reduce<unknown>((value, key) => Reflect.get(Object(value), key), JSON.parse(text));
  } catch {
    return undefined;
  }
}

// AMD's primbench has the first of these keys, but not the second. A result that was cut short still starts like this.
const RESULT_START = /^\{\s*"(context":\s*\{|kind":\s*"context",)\s*"results_version":\s*"[^"]*",\s*"schema_version"/;
const TUNED_START = /^\{\s*"schema_version":\s*\d+,\s*"adapter"/;
const AMD_COLUMNS = 'index,name,bytes_per_second,gib_per_second,items_per_second,noise_timeout,noise_percent';
const REPORT_STARTS = [
  /^File +.+\n(.+\n)+Rows +\d/,
  /^\|\s+\|\s+\|\n\|[-: |]+\n\| File +\|/,
  /^.+: \d+ runs? of \d+ commits?, with \d+ rows?\. Steps in time per item/,
];

const firstLine = (text: string): string => text.split('\n', 1)[0] ?? '';
const isTable = (text: string): boolean => REPORT_STARTS.some((start) => start.test(text));
const isContext = (value: unknown): boolean =>
  ['results_version', 'schema_version'].every((key) => key in Object(value));

export const FILE_KINDS = {
  result: {
    name: 'a result that this program wrote',
    matches: (text) =>
      RESULT_START.test(text) || isContext(valueAt(text, 'context')) || isContext(valueAt(firstLine(text))),
  },
  tuned: {
    name: 'a tuned file',
    matches: (text) =>
      TUNED_START.test(text) ||
      ['schema_version', 'adapter', 'groups'].every((key) => valueAt(text, key) !== undefined),
  },
  trace: {
    name: 'a trace from primbench',
    matches: (text) =>
      valueAt(text, 'displayTimeUnit') === 'ns' &&
      valueAt(text, 'traceEvents', '0', 'name') === 'process_name' &&
      [undefined, 'row'].some((category) => valueAt(text, 'traceEvents', '1', 'cat') === category),
  },
  csv: { name: 'a CSV file from primbench', matches: (text) => text.startsWith(`${AMD_COLUMNS},id,status,`) },
  'amd-csv': { name: "a CSV file in AMD's layout", matches: (text) => firstLine(text) === AMD_COLUMNS },
  text: { name: 'a table from primbench', matches: isTable },
  gbench: {
    name: 'a gbench report from primbench',
    // A table is what its path holds after a first try without --format.
    matches: (text) => valueAt(text, 'context', 'executable') === 'primbench' || isTable(text),
  },
  html: {
    name: 'a page from primbench',
    matches: (text) => /^<!doctype html>/i.test(text) && text.includes('<title>primbench report</title>'),
  },
} as const satisfies Record<string, FileKind>;

/** `label` is how the user named the file. An empty one, as `mktemp` makes it, has nothing to lose. */
export async function refuseOtherKind(path: string, kind: FileKind, label: string): Promise<void> {
  if (!existsSync(path)) return;
  const text = (await readText(path)).replaceAll('\r\n', '\n').trimStart();
  if (text === '' || kind.matches(text)) return;
  const other = Object.values(FILE_KINDS).find((each) => each.matches(text));
  throw new UsageError(
    `${label} would replace a file that is ${other ? `${other.name}, and ` : ''}not ${kind.name}. ` +
      'Name another file, or move that one away first.',
  );
}
