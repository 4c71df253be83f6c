import type { Plugin } from '../api/plugin.js';
import { UsageError } from '../base/errors.js';
import { makePlan } from '../plan/plan.js';
import type { Selection } from '../plan/selection.js';
import { checkSettings, type GivenSettings } from '../plan/settings.js';
import { buildResult, type Outcome, type Result } from '../results/model.js';
import { assertResult } from '../results/validate.js';
import { contextOf } from '../sweep/context.js';
import { machineWarnings, Sweep } from '../sweep/sweep.js';
import type { Platform } from './platform.js';
import { Session } from './session.js';

/** The measuring and selecting flags of `primbench run`, by their names in camel case. */
export type ExecutorOptions = GivenSettings & Omit<Selection, 'shard' | 'isLenient'>;

/** A whole run on a program's own device. */
export async function runInProcess(
  device: GPUDevice,
  platform: Platform,
  plugins: Plugin[],
  options: ExecutorOptions,
): Promise<Result> {
  const start = performance.now();
  const { filters, excludes, algos, axes, set, sizes, ...settings } = options;
  const given = { ...settings, size: sizes?.[0] ?? settings.size };
  const lists = { filters, excludes, algos, axes, set, sizes };
  for (const [name, list] of Object.entries(lists)) {
    if (list !== undefined && !Array.isArray(list)) throw new UsageError(`The option "${name}" takes an array.`);
  }
  for (const size of [given.size, ...(sizes ?? [])]) checkSettings({ ...given, size }, 'program', Object.keys(lists));
  const candidates = plugins.map((plugin) => ({ plugin, version: '' }));
  const plan = await makePlan(candidates, lists);
  const [failure] = plan.failures;
  if (failure) throw new UsageError(`Cannot register ${failure.name}: ${failure.reason}`);

  if (!('GPUBufferUsage' in globalThis)) {
    throw new UsageError(
      "WebGPU's constants are missing. With the webgpu package: Object.assign(globalThis, globals).",
    );
  }
  const session = await Session.open(device, platform);
  try {
    const outcomes: Outcome[] = [];
    const warn = (message: string): void => console.warn(`primbench: ${message}`);
    const sweep = new Sweep(session, plan, given, { record: (outcome) => outcomes.push(outcome), warn });
    for (const warning of machineWarnings(session.machine, given)) warn(warning);
    const ceiling = await sweep.copyCeiling();
    const context = contextOf({
      plan,
      given,
      machine: session.machine,
      ceiling,
      revision: await platform.findRevision?.(),
    });
    for (const row of plan.specializations) await sweep.measure(row, ceiling);
    sweep.warnOfRows();
    const result = buildResult({ ...context, complete: true }, outcomes, (performance.now() - start) / 1000);
    assertResult(result);
    return result;
  } finally {
    await session.close();
  }
}
