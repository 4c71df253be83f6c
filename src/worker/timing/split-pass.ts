import { patch } from '../guards/patch.js';
import { bytesOf } from '../guards/queue-watch.js';

type Call = readonly [method: string, ...args: unknown[]];
type Methods = Record<string, (...args: unknown[]) => undefined>;

const DISPATCHES = ['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'];

/** For each method that sets state: what it sets, and arguments that the caller cannot change afterwards. */
const SETTERS: Readonly<Record<string, (...args: never[]) => [slot: string, ...args: unknown[]]>> = {
  setPipeline: (pipeline: GPUComputePipeline) => ['pipeline', pipeline],
  setBindGroup(index: number, group: GPUBindGroup | null, offsets: Iterable<number> = [], start = 0, length?: number) {
    return [`group ${index}`, index, group, [...offsets].slice(start, length === undefined ? length : start + length)];
  },
  setImmediates(at: number, data: ArrayBufferView, offset?: number, size?: number) {
    const bytes = bytesOf(data, offset, size).slice();
    return [`immediates ${at} ${bytes.length}`, at, bytes];
  },
};

/**
 * Gives each dispatch of a compute pass a pass of its own, since WebGPU has no timestamps within one. The caller keeps
 * its object, whose methods then lead to the latest piece. `between` runs while no pass is open.
 */
export function splitPass(
  pass: GPUComputePassEncoder,
  { label, timestampWrites }: GPUComputePassDescriptor,
  begin: (descriptor: GPUComputePassDescriptor) => GPUComputePassEncoder,
  between: () => void,
): void {
  // The first piece has written the caller's first timestamp. Each piece writes its second, so the last one's stands.
  const { querySet, endOfPassWriteIndex } = timestampWrites ?? {};
  const descriptor = {
    ...(label && { label }),
    ...(querySet && endOfPassWriteIndex !== undefined && { timestampWrites: { querySet, endOfPassWriteIndex } }),
  };
  const state = new Map<string, Call>();
  const debugGroups: unknown[] = [];
  let piece: Methods = {};
  let hasDispatched = false;
  const send = ([method, ...args]: Call): undefined => piece[method]?.(...args);

  const split = (): void => {
    debugGroups.forEach(() => send(['popDebugGroup']));
    send(['end']);
    between();
    piece = begin(descriptor) as unknown as Methods;
    for (const group of debugGroups) send(['pushDebugGroup', group]);
    for (const call of state.values()) send(call);
  };
  const take = (method: string, args: unknown[]): undefined => {
    const setter = SETTERS[method];
    if (setter) {
      const [slot, ...kept] = setter(...(args as never[]));
      // Ranges of immediates may overlap, so the order of the latest calls is kept.
      state.delete(slot);
      state.set(slot, [method, ...kept]);
      return send([method, ...kept]);
    }
    if (method === 'pushDebugGroup') debugGroups.push(args[0]);
    if (method === 'popDebugGroup') debugGroups.pop();
    if (DISPATCHES.includes(method) && hasDispatched) split();
    hasDispatched ||= DISPATCHES.includes(method);
    return send([method, ...args]);
  };
  const others = ['pushDebugGroup', 'popDebugGroup', 'insertDebugMarker', 'end'];
  for (const method of [...Object.keys(SETTERS), ...DISPATCHES, ...others].filter((name) => name in pass)) {
    patch(pass as unknown as Methods, method, (own) => {
      piece[method] = own;
      return (...args) => take(method, args);
    });
  }
}
