import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { readRun } from '../../src/host/files/read.js';
import { openOutputs } from '../../src/host/run/outputs.js';
import { ResultWriter } from '../../src/host/run/result-writer.js';
import { scratchFolder } from '../support/cli.js';
import { scripted } from '../support/command.js';
import { steps } from './support.js';

const LIMIT = vi.hoisted(() => 20_000);
vi.mock('../../src/results/model.js', async (original) => ({ ...(await original()), MAX_FILE_BYTES: LIMIT }));

it('stops before a result grows past what can be read back, and saves the rows so far', async () => {
  const { context, specializations } = JSON.parse((await scripted([...steps(1), '--json'])).stdout);
  const path = join(scratchFolder(), 'results.json');
  const writer = new ResultWriter(await openOutputs({ jsonOut: path }, []), context, [], 0);
  await writer.start();
  const flood = async () => {
    for (let row = 0; row < 100; row++) await writer.add({ kind: 'row', ...specializations[0], id: `steps/${row}` });
  };
  await expect(flood()).rejects.toThrow('would pass the limit');
  await writer.finish(false);

  expect(statSync(path).size).toBeLessThanOrEqual(LIMIT);
  expect(writer.outcomes.length).toBeGreaterThan(10);
  expect((await readRun(path)).result.specializations).toHaveLength(writer.outcomes.length);
});
