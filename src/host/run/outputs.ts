import { formatCsv } from '../../analysis/report/csv.js';
import { formatJson } from '../../analysis/report/json.js';
import { formatTrace } from '../../analysis/report/trace.js';
import { UsageError } from '../../base/errors.js';
import type { CommandSettings } from '../../plan/settings.js';
import type { Result } from '../../results/model.js';
import type { Claims } from '../files/claims.js';
import { type Destination, openDestination } from '../files/destination.js';
import { FILE_KINDS, type FileKind, refuseOtherKind } from '../files/kinds.js';
import { Journal } from './journal.js';
import { ShaderFolder } from './shader-folder.js';

export interface Output {
  readonly destination: Destination;
  readonly format: (result: Result) => string;
}

export interface Outputs {
  /** Those that take a whole result. */
  readonly documents: readonly Output[];
  /** The JSON output, if it is a file: what has a journal, and can be resumed. */
  readonly resultFile?: Destination;
  /** Whether that file is not the one that the command line gives, because another run has that one. */
  readonly isRenamed?: boolean;
  readonly shaders?: ShaderFolder;
  readonly ndjson: boolean;
  /** Whether stdout carries data, so that the table must go to stderr. */
  readonly usesStdout: boolean;
  /** Whether data goes anywhere else, so that the run goes on when the reader of stdout leaves. */
  readonly outlivesStdout: boolean;
}

export type OutputFlags = Partial<CommandSettings & Record<'json' | 'ndjson' | 'resume', boolean>>;

const asCsv = (result: Result): string => formatCsv([{ label: '', result }]);

/** Tries every output before anything is measured. */
export async function openOutputs(flags: OutputFlags): Promise<Outputs> {
  const open = async (flag: string, path: string | undefined, holds: FileKind): Promise<Destination | undefined> =>
    path === undefined ? undefined : openDestination(path, flag, holds);
  const json = await open('--json-out', flags.jsonOut, FILE_KINDS.result);
  const csv = await open('--csv-out', flags.csvOut, FILE_KINDS.csv);
  const trace = await open('--trace', flags.trace, FILE_KINDS.trace);
  const printed = await open('--json', flags.json && json?.kind !== 'stdout' ? '-' : undefined, FILE_KINDS.result);

  const onStdout = [
    printed && '--json',
    flags.ndjson && '--ndjson',
    json?.kind === 'stdout' && '--json-out',
    csv?.kind === 'stdout' && '--csv-out',
    trace?.kind === 'stdout' && '--trace',
  ].filter(Boolean);
  if (onStdout.length > 1) throw new UsageError(`${onStdout.join(' and ')} both write to stdout. Choose one.`);
  const resultFile = json?.kind === 'file' ? json : undefined;
  const files = Object.entries({ '--json-out': json, '--csv-out': csv, '--trace': trace }).filter(
    ([, file]) => file?.kind === 'file',
  );
  for (const [flag, file] of files) {
    const [twin] = files.find(([other, { target } = {}]) => other !== flag && target === file?.target) ?? [];
    if (twin) throw new UsageError(`${flag} and ${twin} both name ${file?.path}. Give each its own file.`);
  }
  if (flags.resume && flags.dry) throw new UsageError('--resume contradicts --dry. Give only one of them.');
  if (flags.resume && !resultFile) throw new UsageError('--resume needs a result file. Name one with --json-out.');

  const documents = [
    json && { destination: json, format: formatJson },
    csv && { destination: csv, format: asCsv },
    trace && { destination: trace, format: formatTrace },
    printed && { destination: printed, format: formatJson },
  ].filter((output) => output !== undefined);
  const shaders = flags.shaders === undefined ? undefined : await ShaderFolder.open(flags.shaders, flags.resume);
  const outlivesStdout = shaders !== undefined || documents.some(({ destination }) => destination.kind !== 'stdout');
  return {
    documents,
    resultFile,
    shaders,
    ndjson: flags.ndjson ?? false,
    usesStdout: onStdout.length > 0,
    outlivesStdout,
  };
}

/** Keeps other runs from the files. A result file that the user did not name gives way to a run that has it. */
export async function claimOutputs(outputs: Outputs, claims: Claims, isDefault: boolean): Promise<Outputs> {
  const wanted = outputs.resultFile;
  for (const { destination, format } of outputs.documents)
    if (destination !== wanted) await claims.take(destination, format === asCsv ? '--csv-out' : '--trace');
  if (!wanted) return outputs;
  const resultFile = await claims[isDefault ? 'takeOrRename' : 'take'](wanted, '--json-out');
  const journal = new Journal(resultFile).path;
  await refuseOtherKind(journal, FILE_KINDS.result, `The journal ${journal}`);
  const documents = outputs.documents.map((output) =>
    output.destination === wanted ? { ...output, destination: resultFile } : output,
  );
  return { ...outputs, documents, resultFile, isRenamed: resultFile !== wanted };
}
