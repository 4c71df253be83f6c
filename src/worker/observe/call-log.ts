import { patch } from '../guards/patch.js';
import { COMMANDS, listen, PASS_STARTS, QUEUE_WRITES } from '../guards/tap.js';
import { after, followDebugGroups, followLaunches, type Launch } from './launches.js';
import { type Region, regionOf } from './registry.js';

export interface Pass {
  readonly kind: 'compute' | 'render';
  readonly label: string;
  readonly debugGroups: readonly string[];
  readonly launches: readonly Launch[];
  /** Those that keep what the pass drew. */
  readonly attachments: readonly Region[];
}

/** A copy, a clear or an upload. */
export interface Transfer {
  readonly kind: 'transfer';
  readonly method: (typeof COMMANDS | typeof QUEUE_WRITES)[number];
  readonly source?: Region;
  readonly target: Region;
}

export interface CallLog {
  /** In the order in which they were recorded. */
  readonly steps: readonly (Pass | Transfer)[];
  /** Those that carried any of the steps. */
  readonly submits: number;
}

type End = GPUBuffer | GPUTexelCopyBufferInfo | GPUTexelCopyTextureInfo;

function endOf(end: End): Region {
  if ('texture' in end) return { resource: end.texture, mipLevel: end.mipLevel };
  return 'buffer' in end ? { resource: end.buffer, offset: end.offset } : { resource: end };
}

function transferOf(method: Transfer['method'], args: unknown[]): Transfer {
  const end = (at: number): Region => endOf(args[at] as End);
  const range = (at: number, size: unknown): Region => ({
    ...end(at),
    offset: args[at + 1] as number | undefined,
    size: size as number | undefined,
  });
  const transfer = (target: Region, source?: Region): Transfer => ({ kind: 'transfer', method, source, target });
  switch (method) {
    case 'copyBufferToBuffer':
      return typeof args[1] === 'number'
        ? transfer(range(2, args[4]), range(0, args[4]))
        : transfer({ ...end(1), size: args[2] as number | undefined }, end(0));
    case 'clearBuffer':
      return transfer(range(0, args[2]));
    case 'resolveQuerySet':
      return transfer(range(3, 8 * (args[2] as number)));
    case 'writeBuffer':
    case 'writeTexture':
      return transfer(end(0));
    case 'copyExternalImageToTexture':
      return transfer(end(1));
    default:
      return transfer(end(1), end(0));
  }
}

function attachmentsOf({ colorAttachments = [], depthStencilAttachment }: Partial<GPURenderPassDescriptor>): Region[] {
  const colours = [...colorAttachments].flatMap((each) => [
    each?.storeOp === 'store' && each.view,
    each?.resolveTarget,
  ]);
  const depth = depthStencilAttachment?.depthStoreOp === 'store' && depthStencilAttachment.view;
  return [...colours, depth].flatMap((view) => (view && regionOf(view)) || []);
}

/**
 * Logs what is recorded on a device during `work`, while `isInCall` holds. It follows the encoders that are made
 * meanwhile, so submit the stream first. Before and after, it costs nothing.
 */
export async function logCall(
  device: GPUDevice,
  isInCall: () => boolean,
  work: () => Promise<unknown>,
): Promise<CallLog> {
  const log = { steps: [] as (Pass | Transfer)[], submits: 0 };
  const used = new WeakSet<object>();
  let isOpen = true;
  // In a captured call an upload becomes a copy, which is not a second step.
  let isUploading = false;

  const follow = (encoder: GPUCommandEncoder): void => {
    const debugGroups = followDebugGroups(encoder);
    const add = (step: () => Pass | Transfer): void => {
      if (!isOpen || isUploading || !isInCall()) return;
      log.steps.push(step());
      used.add(encoder);
    };
    for (const name of COMMANDS) after(encoder, name, (args) => add(() => transferOf(name, args)));
    for (const name of PASS_STARTS) {
      after(encoder, name, ([descriptor = {}]: [Partial<GPURenderPassDescriptor>?], pass: GPUComputePassEncoder) =>
        add(() => ({
          kind: name === 'beginComputePass' ? 'compute' : 'render',
          label: descriptor.label ?? '',
          debugGroups: [...debugGroups],
          launches: followLaunches(pass, debugGroups),
          attachments: attachmentsOf(descriptor),
        })),
      );
    }
  };
  const undoings = [
    after(device, 'createCommandEncoder', (_, encoder: GPUCommandEncoder) => follow(encoder)),
    listen({ sent: (_, { encoders }) => void (encoders.some((encoder) => used.has(encoder)) && log.submits++) }),
    ...QUEUE_WRITES.filter((name) => name in device.queue).map((name) =>
      patch(device.queue, name, (write) => (...args: unknown[]) => {
        isUploading = true;
        try {
          Reflect.apply(write, device.queue, args);
        } finally {
          isUploading = false;
        }
        return void (isInCall() && log.steps.push(transferOf(name, args)));
      }),
    ),
  ];
  try {
    await work();
    return log;
  } finally {
    isOpen = false;
    for (const undo of undoings) undo();
  }
}
