import { NAMED_STEPS } from '../../../primitives/src/support/named-steps.js';
import { patch } from '../guards/patch.js';
import { COMMANDS, PASS_STARTS } from '../guards/tap.js';
import type { Pass } from '../observe/call-log.js';
import { after, followDebugGroups, followLaunches } from '../observe/launches.js';
import type { Tools } from './modes/mode.js';
import { splitPass } from './split-pass.js';
import { MAX_BRACKETS, Timestamps } from './timestamps.js';

export type Step = Omit<Pass, 'attachments'> | { readonly kind: 'transfer'; readonly method: string };

/** A step of a call, with the nanoseconds of each of its dispatches. Any other step has one time. */
export interface TimedStep {
  readonly step: Step;
  readonly times: readonly number[];
}

/** A stamp, or a span, in one of the query sets. */
type Place = readonly [set: number, at: number];

type PassStart = (descriptor?: GPUComputePassDescriptor) => GPUComputePassEncoder;

/** Stamps the end of each dispatch, render pass, copy and clear. Each is given the time since the one before in its encoder. */
export class StepTimer {
  /** A call may have more steps than one query set has room for. */
  readonly #sets: Timestamps[] = [];
  /** The number of spans in each set that this call has used. */
  #spans: number[] = [];
  #steps: { step: Step; spans: Place[] }[] = [];

  constructor(
    private readonly tools: Tools,
    private readonly isInCall: () => boolean,
  ) {}

  /** `work` makes one call. `emptyNs` is the time of a span with nothing in it. */
  async time(work: () => Promise<unknown>): Promise<{ steps: TimedStep[]; emptyNs: number }> {
    [this.#steps, this.#spans] = [[], []];
    const { device } = this.tools.watch;
    const undo = after(device, 'createCommandEncoder', (_, encoder: GPUCommandEncoder) => this.#follow(encoder));
    await work().finally(undo);
    const { open, close } = this.#stampsIn(this.tools.watch.stream.encoder);
    // The first span of a submit also waits for the GPU to start.
    const empty = (open(), close(), close());
    const times: number[][] = [];
    for (const set of this.#sets) times.push(await set.collect());
    const timeOf = ([set, at]: Place): number => times[set]?.[at] ?? 0;
    return {
      steps: this.#steps.map(({ step, spans }) => ({ step, times: spans.map(timeOf) })),
      emptyNs: timeOf(empty),
    };
  }

  destroy(): void {
    for (const set of this.#sets) set.destroy();
  }

  /** The set with room for the start of a span. Half of each is left for the ends of those that are open. */
  #setWithRoom(): number {
    const last = this.#spans.length - 1;
    if (last >= 0 && (this.#sets[last] as Timestamps).count < MAX_BRACKETS) return last;
    const { watch, timestamps } = this.tools;
    this.#sets[last + 1] ??= Object.assign(new Timestamps(watch), { closeWithDispatch: timestamps?.closeWithDispatch });
    return this.#spans.push(0) - 1;
  }

  /** A span starts where the one before it ended, if it can. It cannot after work that is not the call's: `skip`. */
  #stampsIn(encoder: GPUCommandEncoder): { open(): void; close(): Place; skip(): void } {
    const own = { beginComputePass: encoder.beginComputePass.bind(encoder) };
    const mark = (set: number, start?: number): Place => [
      set,
      (this.#sets[set] as Timestamps).mark(own, this.tools.flush, start),
    ];
    let last: Place | undefined;
    const open = (): void => {
      const set = this.#setWithRoom();
      if (last?.[0] !== set) last = mark(set);
    };
    const close = (): Place => {
      const [set, start] = last as Place;
      last = mark(set, start);
      return [set, (this.#spans[set] as number)++];
    };
    return { open, close, skip: () => (last = undefined) };
  }

  #follow(encoder: GPUCommandEncoder): void {
    const { open, close, skip } = this.#stampsIn(encoder);
    const debugGroups = followDebugGroups(encoder);
    Reflect.set(encoder, NAMED_STEPS, true);
    for (const method of COMMANDS) {
      patch(encoder, method, (command) => (...args: unknown[]) => {
        if (!this.isInCall()) return (skip(), Reflect.apply(command, encoder, args));
        open();
        Reflect.apply(command, encoder, args);
        return void this.#steps.push({ step: { kind: 'transfer', method }, spans: [close()] });
      });
    }
    for (const method of PASS_STARTS) {
      patch(encoder as unknown as Record<string, PassStart>, method, (start) => (...args) => {
        if (!this.isInCall()) return (skip(), start(...args));
        open();
        const [pass, descriptor, spans] = [start(...args), args[0] ?? {}, [] as Place[]];
        const kind = method === 'beginComputePass' ? 'compute' : 'render';
        if (kind === 'compute') splitPass(pass, descriptor, start, () => (spans.push(close()), open()));
        const launches = followLaunches(pass, debugGroups);
        const step = { kind, label: descriptor.label ?? '', debugGroups: [...debugGroups], launches } as const;
        after(pass, 'end', () => this.#steps.push({ step, spans: [...spans, close()] }));
        return pass;
      });
    }
  }
}
