/** What is done with WebGPU anywhere in this JavaScript realm, on any device. */
export interface TapListener {
  /** A command went into an encoder. One that is older than the tap has no known queue. */
  recorded(encoder: object | undefined, queue: GPUQueue | undefined): void;
  sent(queue: GPUQueue, sending: Sending): void;
  /** `on` is a queue, or a buffer that is being mapped. */
  waits(on: object, queue: GPUQueue | undefined, done: Promise<unknown>): void;
}

export interface Sending {
  readonly method: string;
  /** For a submit, the encoders of its command buffers. */
  readonly encoders: readonly object[];
  /** The buffers that its copies name. Once one of them is mapped, the submit is done. */
  readonly copied: readonly unknown[];
}

export const PASS_STARTS = ['beginComputePass', 'beginRenderPass'] as const;
export const COMMANDS = [
  'clearBuffer',
  'copyBufferToBuffer',
  'copyBufferToTexture',
  'copyTextureToBuffer',
  'copyTextureToTexture',
  'resolveQuerySet',
] as const;
export const QUEUE_WRITES = ['writeBuffer', 'writeTexture', 'copyExternalImageToTexture'] as const;
const PASS_COMMANDS = [
  ...['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'],
  ...['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect', 'executeBundles'],
];

const listeners = new Set<Partial<TapListener>>();
const undoings = new Map<object, (() => void)[]>();
/** The queue of each encoder and buffer. */
const queues = new WeakMap<object, GPUQueue>();
const copies = new WeakMap<object, unknown[]>();
/** The encoder behind each pass and command buffer. */
const parents = new WeakMap<object, object>();

type After = (self: object, args: unknown[], result: object, name: string) => void;

/** Follows the methods of all objects of the sample's class. Each class is tapped once. */
function tapClass(sample: object, taps: readonly [names: readonly string[], after: After][]): void {
  const prototype = Object.getPrototypeOf(sample) as Record<string, (...args: unknown[]) => object>;
  if (undoings.has(prototype)) return;
  const undo = taps.flatMap(([names, after]) =>
    names.flatMap((name) => {
      const original = prototype[name];
      if (!original) return [];
      prototype[name] = function (this: object, ...args) {
        const result = original.apply(this, args);
        after(this, args, result, name);
        return result;
      };
      return [() => void (prototype[name] = original)];
    }),
  );
  undoings.set(prototype, undo);
}

function recorded(encoder: object | undefined): void {
  for (const listener of listeners) listener.recorded?.(encoder, encoder && queues.get(encoder));
}

function sent(queue: object, sending: Sending): void {
  for (const listener of listeners) listener.sent?.(queue as GPUQueue, sending);
}

function waits(on: object, queue: GPUQueue | undefined, done: object): void {
  for (const listener of listeners) listener.waits?.(on, queue, done as Promise<unknown>);
}

const afterCommand: After = (encoder, args) => {
  const copied = copies.get(encoder) ?? [];
  copied.push(...args.map((arg) => (arg as Partial<GPUBufferBinding> | null)?.buffer ?? arg));
  copies.set(encoder, copied);
  recorded(encoder);
};

const afterPassStart: After = (encoder, _, pass) => {
  parents.set(pass, encoder);
  tapClass(pass, [[PASS_COMMANDS, (self) => recorded(parents.get(self))]]);
  recorded(encoder);
};

const afterSubmit: After = (queue, [buffers], _, method) => {
  const submitted = [...(buffers as Iterable<object>)].map((buffer) => parents.get(buffer) ?? buffer);
  const copied = submitted.flatMap((encoder) => copies.get(encoder) ?? []);
  if (submitted.length > 0) sent(queue, { method, encoders: submitted, copied });
};

/**
 * Starts to listen, and gives the way to stop. A library may make a device of its own, which only the classes'
 * prototypes lead to. They are as they were once the last listener has gone.
 */
export function tap(device: GPUDevice, buffer: GPUBuffer, listener: TapListener): () => void {
  tapClass(device, [
    [['createCommandEncoder', 'createBuffer'], (self, _, made) => queues.set(made, (self as GPUDevice).queue)],
  ]);
  tapClass(device.createCommandEncoder(), [
    [COMMANDS, afterCommand],
    [PASS_STARTS, afterPassStart],
    [['finish'], (encoder, _, commands) => parents.set(commands, encoder)],
  ]);
  tapClass(device.queue, [
    [['submit'], afterSubmit],
    [QUEUE_WRITES, (queue, _, __, method) => sent(queue, { method, encoders: [], copied: [] })],
    [['onSubmittedWorkDone'], (queue, _, done) => waits(queue, queue as GPUQueue, done)],
  ]);
  tapClass(buffer, [[['mapAsync'], (self, _, done) => waits(self, queues.get(self), done)]]);
  return listen(listener);
}

/** Joins a tap that is in place, and gives the way to stop. */
export function listen(listener: Partial<TapListener>): () => void {
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    for (const undo of [...undoings.values()].flat()) undo();
    undoings.clear();
  };
}
