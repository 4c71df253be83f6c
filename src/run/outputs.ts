import type { CommandSettings } from '../plan/settings.js';
import { UsageError } from '../base/errors.js';
import { formatCsv } from '../report/csv.js';
import { formatJson } from '../report/json.js';
import type { Claims } from '../files/claims.js';
import { type Destination, openDestination } from '../files/destination.js';
import type { Result } from '../results/model.js';
import { refuseToReplace } from '../files/read.js';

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
  readonly ndjson: boolean;
  /** Whether stdout carries data, so that the table must go to stderr. */
  readonly usesStdout: boolean;
}

export type OutputFlags = Partial<CommandSettings & Record<'json' | 'ndjson' | 'resume', boolean>>;

const asCsv = (result: Result): string => formatCsv([{ label: '', result }]);

/** Tries every output before anything is measured. */
export async function openOutputs(flags: OutputFlags, plugins: readonly string[]): Promise<Outputs> {
  const open = async (flag: string, path: string | undefined): Promise<Destination | undefined> => {
    if (path === undefined) return undefined;
    await refuseToReplace([...plugins, flags.tuned ?? []].flat(), path, flag);
    return openDestination(path, flag);
  };
  const json = await open('--json-out', flags.jsonOut);
  const csv = await open('--csv-out', flags.csvOut);
  const printed = await open('--json', flags.json && json?.kind !== 'stdout' ? '-' : undefined);

  const onStdout = [
    printed && '--json',
    flags.ndjson && '--ndjson',
    json?.kind === 'stdout' && '--json-out',
    csv?.kind === 'stdout' && '--csv-out',
  ].filter(Boolean);
  if (onStdout.length > 1) throw new UsageError(`${onStdout.join(' and ')} both write to stdout. Choose one.`);
  const resultFile = json?.kind === 'file' ? json : undefined;
  if (resultFile && resultFile.target === csv?.target) {
    throw new UsageError(`--json-out and --csv-out both name ${resultFile.path}. Give each its own file.`);
  }
  if (flags.resume && flags.dry) throw new UsageError('--resume contradicts --dry. Give only one of them.');
  if (flags.resume && !resultFile) throw new UsageError('--resume needs a result file. Name one with --json-out.');

  const documents = [
    json && { destination: json, format: formatJson },
    csv && { destination: csv, format: asCsv },
    printed && { destination: printed, format: formatJson },
  ].filter((output) => output !== undefined);
  return { documents, resultFile, ndjson: flags.ndjson ?? false, usesStdout: onStdout.length > 0 };
}

/** Keeps other runs from the files. A result file that the user did not name gives way to a run that has it. */
export async function claimOutputs(outputs: Outputs, claims: Claims, isDefault: boolean): Promise<Outputs> {
  const wanted = outputs.resultFile;
  for (const { destination } of outputs.documents)
    if (destination !== wanted) await claims.take(destination, '--csv-out');
  if (!wanted) return outputs;
  const resultFile = await claims[isDefault ? 'takeOrRename' : 'take'](wanted, '--json-out');
  const documents = outputs.documents.map((output) =>
    output.destination === wanted ? { ...output, destination: resultFile } : output,
  );
  return { ...outputs, documents, resultFile, isRenamed: resultFile !== wanted };
}
