import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { safeLines } from '../../src/analysis/report/text.js';
import { PrimbenchError, UsageError } from '../../src/base/errors.js';
import { groupBy } from '../../src/base/group-by.js';
import { readTuned } from '../../src/host/tune/file.js';
import { inProject } from '../peers/measure.js';
import { type TableName, TABLES } from './keys.js';
import { winnersOf, withWinners } from './winners.js';

async function writeTables([file, ...more]: string[]): Promise<void> {
  if (!file || more.length > 0) throw new UsageError('Give one file: node benchmarks/tables/write.js TUNED.json');
  const tuned = await readTuned(file);
  const winners = winnersOf(tuned, TABLES);
  for (const [name, own] of groupBy(winners, ({ table }) => table as TableName)) {
    const filepath = inProject(`primitives/src/tuning/${name}.ts`);
    const lines = Object.entries(withWinners(TABLES[name], own)).map(
      ([key, entry]) => `'${key}': ${JSON.stringify(entry)},`,
    );
    const source = (await readFile(filepath, 'utf8')).replace(/= \{\n[^]*/, `= {\n${lines.join('\n')}\n};`);
    await writeFile(filepath, await format(source, { ...(await resolveConfig(filepath)), filepath }));
    for (const { entry, score } of own) console.log(`${score.toFixed(3)}  ${name}: ${entry}`);
  }
  console.log(`${winners.length} of ${tuned.groups.length} entries have a clear winner.`);
}

try {
  await writeTables(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof PrimbenchError)) throw error;
  console.error(`Error: ${safeLines(error.message)}`);
  process.exitCode = error.exitCode;
}
