import { UsageError } from '../base/errors.js';
import { buildResult, type Outcome, type Result } from '../results/model.js';
import { assertResult } from '../results/validate.js';
import { bytesPerSecondOf, outcomeOf } from './attempt.js';
import { contextOf, OUTPUT_DEFAULTS } from './context.js';
import type { ExecutorOptions } from './executor.js';
import { makePlan, settingsOf } from './plan.js';
import type { Plugin } from './plugin.js';
import { Session } from './session.js';
import { checkSettings, RULES } from './setting-rules.js';
import { checkConsistency } from './settings.js';
import { Patience } from './throttling.js';

/** A whole run in this process. */
export async function execute(device: GPUDevice, plugins: Plugin[], options: ExecutorOptions): Promise<Result> {
  const start = performance.now();
  const { filters, excludes, algos, axes, set, sizes, ...settings } = options;
  const given = { ...settings, size: sizes?.[0] ?? settings.size };
  for (const size of [given.size, ...(sizes ?? [])]) checkSettings({ ...given, size }, RULES);
  checkConsistency(given);
  const candidates = plugins.map((plugin) => ({ plugin, version: '' }));
  const plan = await makePlan(candidates, { filters, excludes, algos, axes, set, sizes });
  const [failure] = plan.failures;
  if (failure) throw new UsageError(`Cannot register ${failure.name}: ${failure.reason}`);

  if (!('GPUBufferUsage' in globalThis)) {
    throw new UsageError(
      "WebGPU's constants are missing. With the webgpu package: Object.assign(globalThis, globals).",
    );
  }
  const session = await Session.open(device);
  try {
    const { machine } = session;
    const patience = new Patience(given.retryThrottled);
    const ceiling = bytesPerSecondOf(await patience.outlast(() => session.copyCeiling()));
    const context = contextOf({ plan, given, machine, ceiling, output: OUTPUT_DEFAULTS, disabledToggles: [] });
    const outcomes: Outcome[] = [];
    for (const row of plan.specializations) {
      const attempt = await patience.outlast(() =>
        session.attempt(row.benchmark, settingsOf(plan, row, given, machine)),
      );
      outcomes.push(outcomeOf(row, attempt, ceiling));
    }
    const result = buildResult({ ...context, complete: true }, outcomes, (performance.now() - start) / 1000);
    assertResult(result);
    return result;
  } finally {
    session.close();
  }
}
