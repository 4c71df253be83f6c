import { mean, median, sum } from 'simple-statistics';
import { groupBy } from '../../base/group-by.js';
import { type Figures, rounded } from '../../protocol/ending.js';
import { compileTimeOf } from '../kernels/compile-time.js';
import { type Kernel, KernelList, shaderOf } from '../kernels/identify.js';
import type { Launch } from '../observe/launches.js';
import { entryPointOf } from '../observe/registry.js';
import type { BatchRunner } from './batch-runner.js';
import type { Tools } from './modes/mode.js';
import { type Step, StepTimer, type TimedStep } from './step-timer.js';

export type Profile = Pick<Figures, 'passes' | 'kernels' | 'transfers'>;

const CALLS = { least: 3, exact: 9, rounded: 500 };
const LONGEST_MS = 1000;

function labelOf(step: Step): string {
  if (step.kind === 'transfer') return step.method;
  const entryPoints = new Set(step.launches.map(({ pipeline }) => pipeline && entryPointOf(pipeline)));
  return step.label || [...entryPoints].filter(Boolean).join(', ') || 'pass';
}

function keyOf({ step }: TimedStep): unknown {
  return [
    labelOf(step),
    step.kind === 'compute' && step.launches.map(({ pipeline }) => pipeline && shaderOf(pipeline)),
  ];
}

function workgroupsOf(launches: readonly Launch[]): { workgroups?: number; indirect?: number; draws?: number } {
  const direct = launches.flatMap(({ workgroups }) =>
    workgroups ? workgroups[0] * workgroups[1] * workgroups[2] : [],
  );
  const indirect = launches.filter(({ method }) => method === 'dispatchWorkgroupsIndirect').length;
  const draws = launches.length - direct.length - indirect;
  return {
    ...(direct.length > 0 && { workgroups: sum(direct) }),
    ...(indirect > 0 && { indirect }),
    ...(draws > 0 && { draws }),
  };
}

function transfersOf(steps: readonly TimedStep[]): Profile['transfers'] {
  const kindOf = (step: Step): 'clears' | 'copies' => (labelOf(step) === 'clearBuffer' ? 'clears' : 'copies');
  const all = steps.filter(({ step }) => step.kind === 'transfer');
  return [...groupBy(all, ({ step }) => kindOf(step))].map(([label, alike]) => ({
    label,
    calls: alike.length,
    time_ns: rounded(sum(alike.flatMap(({ times }) => times))),
  }));
}

async function profileOf(steps: readonly TimedStep[], device: GPUDevice): Promise<Profile> {
  const list = new KernelList();
  const totals = new Map<Kernel, number>();
  const uses = steps.map(({ step, times }) =>
    (step.kind === 'transfer' ? [] : list.add(step)).map((kernel, at) => {
      const ns = times[at] ?? 0;
      totals.set(kernel, (totals.get(kernel) ?? 0) + ns);
      return { kernel, ns };
    }),
  );
  const kernels = [];
  for (const kernel of list.finish()) {
    kernels.push({
      label: kernel.label,
      calls: kernel.calls.length,
      time_ns: rounded(totals.get(kernel) ?? 0),
      compile_ns: Math.round(await compileTimeOf(device, kernel)),
      shader: kernel.shader,
      ...workgroupsOf(kernel.calls.flat()),
    });
  }
  const passes = steps.map(({ step, times }, at) => {
    const dispatches = uses[at]?.map(({ kernel, ns }) => ({ label: kernel.label, time_ns: rounded(ns) }));
    return { label: labelOf(step), time_ns: rounded(sum([...times])), ...(step.kind === 'compute' && { dispatches }) };
  });
  return { passes, kernels: kernels.sort((a, b) => b.time_ns - a.time_ns), transfers: transfersOf(steps) };
}

/** Makes extra calls of a row, and gives the typical time of each of their steps. */
export class Profiler {
  readonly #timer: StepTimer;
  readonly #calls: TimedStep[][] = [];
  readonly #emptyNs: number[] = [];
  readonly #isRounded: boolean;
  #spentMs = 0;

  constructor(
    private readonly tools: Tools,
    private readonly runner: BatchRunner,
  ) {
    this.#timer = new StepTimer(tools, () => runner.caller.isInCall);
    this.#isRounded = tools.timestamps?.isRounded ?? false;
  }

  get wantsMore(): boolean {
    const { length } = this.#calls;
    return (
      length < CALLS.least || (length < CALLS[this.#isRounded ? 'rounded' : 'exact'] && this.#spentMs < LONGEST_MS)
    );
  }

  async call(): Promise<void> {
    const start = performance.now();
    const { steps, emptyNs } = await this.#timer.time(() => this.runner.run(1));
    this.#calls.push(steps);
    this.#emptyNs.push(emptyNs);
    this.#spentMs += performance.now() - start;
  }

  finish(): Promise<Profile> {
    // Calls need not all take the same steps.
    const kinds = [...groupBy(this.#calls, (steps) => JSON.stringify(steps.map(keyOf))).values()];
    const [alike = []] = kinds.sort((a, b) => b.length - a.length);
    const typical = this.#isRounded ? mean : median;
    // The row's own time holds the cost of one timestamp. That of the others would make small steps look dear.
    const spans = alike[0]?.flatMap(({ times }) => times).length || 1;
    const addedNs = Math.max(0, typical(this.#emptyNs)) * (1 - 1 / spans);
    const steps = (alike[0] ?? []).map(({ step, times }, at) => ({
      step,
      times: times.map((_, part) => Math.max(0, typical(alike.map((call) => call[at]?.times[part] ?? 0)) - addedNs)),
    }));
    return profileOf(steps, this.tools.watch.device);
  }

  destroy(): void {
    this.#timer.destroy();
  }
}
