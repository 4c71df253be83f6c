import { max, mean, median } from 'simple-statistics';
import { groupBy } from '../../base/group-by.js';
import { patch } from '../guards/patch.js';
import { COMMANDS, PASS_STARTS } from '../guards/tap.js';
import { entryPointOf } from '../observe/registry.js';
import type { BatchRunner } from './batch-runner.js';
import type { Tools } from './modes/mode.js';
import { MAX_BRACKETS, Timestamps } from './timestamps.js';

export interface PassTime {
  readonly label: string;
  readonly ns: number;
}

const CALLS = { exact: 9, rounded: 500 };
const LONGEST_MS = 1000;

/** Stamps the end of each pass, copy and clear of a call. Each is given the time since the one before in its encoder. */
class Profiler {
  labels: string[] = [];
  readonly timestamps: Timestamps;

  constructor(
    private readonly tools: Tools,
    private readonly isInCall: () => boolean,
  ) {
    this.timestamps = new Timestamps(tools.watch);
    this.timestamps.closeWithDispatch = tools.timestamps?.closeWithDispatch ?? false;
  }

  follow(encoder: GPUCommandEncoder): GPUCommandEncoder {
    const own = { beginComputePass: encoder.beginComputePass.bind(encoder) };
    let last: number | undefined;
    /** Gives the way to end the step, if it is one of the call's and there is room for it. */
    const begin = (): ((label: string) => void) | undefined => {
      if (!this.isInCall() || this.timestamps.count >= 2 * MAX_BRACKETS) return undefined;
      last ??= this.timestamps.mark(own, this.tools.flush);
      return (label) => ((last = this.timestamps.mark(own, this.tools.flush, last)), void this.labels.push(label));
    };
    for (const name of COMMANDS) {
      patch(encoder, name, (command) => (...args: unknown[]) => {
        const end = begin();
        Reflect.apply(command, encoder, args);
        return void end?.(name);
      });
    }
    for (const name of PASS_STARTS) {
      const start = encoder[name].bind(encoder) as (descriptor?: GPUObjectDescriptorBase) => GPUComputePassEncoder;
      const value = (...args: Parameters<typeof start>): GPUComputePassEncoder => {
        const [end, pass] = [begin(), start(...args)];
        return end ? followPass(pass, args[0]?.label, end) : pass;
      };
      Object.defineProperty(encoder, name, { value, configurable: true });
    }
    return encoder;
  }
}

function followPass(
  pass: GPUComputePassEncoder,
  label: string | undefined,
  end: (label: string) => void,
): GPUComputePassEncoder {
  const entryPoints = new Set<string | undefined>();
  patch(pass, 'setPipeline', (set) => (pipeline) => (entryPoints.add(entryPointOf(pipeline)), set(pipeline)));
  patch(
    pass,
    'end',
    (endPass) => () => (endPass(), void end(label || [...entryPoints].filter(Boolean).join(', ') || 'pass')),
  );
  return pass;
}

/** Makes extra calls, and gives the typical time of each of their steps. Without timestamps it gives nothing. */
export async function profile(tools: Tools, runner: BatchRunner): Promise<PassTime[] | undefined> {
  if (!tools.timestamps) return undefined;
  const { isRounded } = tools.timestamps;
  const profiler = new Profiler(tools, () => runner.caller.isInCall);
  const undo = patch(
    tools.watch.device,
    'createCommandEncoder',
    (create) =>
      (...args) =>
        profiler.follow(create(...args)),
  );
  const calls: { labels: string[]; times: number[] }[] = [];
  try {
    const end = performance.now() + LONGEST_MS;
    while (calls.length < 3 || (calls.length < CALLS[isRounded ? 'rounded' : 'exact'] && performance.now() < end)) {
      await runner.run(1);
      calls.push({ labels: profiler.labels.splice(0), times: await profiler.timestamps.collect() });
    }
  } finally {
    undo();
    profiler.timestamps.destroy();
  }
  // Calls need not all take the same steps.
  const kinds = [...groupBy(calls, ({ labels }) => JSON.stringify(labels)).values()];
  const alike = kinds.find(({ length }) => length === max(kinds.map((kind) => kind.length))) ?? [];
  const typical = isRounded ? mean : median;
  return alike[0]?.labels.map((label, at) => ({
    label,
    ns: Math.max(0, typical(alike.map(({ times }) => times[at] ?? 0))),
  }));
}
