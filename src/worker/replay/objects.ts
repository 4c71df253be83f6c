import { roundUp } from '../../../primitives/src/support/round-up.js';
import { messageOf } from '../../base/errors.js';
import {
  type CapturedBuffer,
  type CapturedObject,
  type CapturedTexture,
  type Command,
  isReference,
} from '../../protocol/capture.js';
import type { Recording } from '../../protocol/recording.js';
import { shaderFiles } from '../observe/registry.js';
import type { Storage } from '../outputs/uses.js';
import { Skip } from '../row/errors.js';
import type { GroupFacts } from './bind-groups.js';

/** A method of an encoder, with its arguments as WebGPU takes them. */
export type Call = readonly [method: string, args: readonly unknown[]];

type Methods = Record<string, ((...args: readonly unknown[]) => unknown) | undefined>;

const TRANSIENT_ATTACHMENT = 0x20;
const CREATORS = {
  sampler: 'createSampler',
  querySet: 'createQuerySet',
  bindGroupLayout: 'createBindGroupLayout',
  pipelineLayout: 'createPipelineLayout',
  bindGroup: 'createBindGroup',
  computePipeline: 'createComputePipeline',
  renderPipeline: 'createRenderPipeline',
} as const;

/** Such a texture has no memory, so it holds nothing before a pass or after it. */
export const isTransient = ({ descriptor }: CapturedTexture): boolean => (descriptor.usage & TRANSIENT_ATTACHMENT) > 0;

/** Notes the module's file, after which a kernel without a label is named. */
export function inFile(module: GPUShaderModule, file: string): GPUShaderModule {
  shaderFiles.set(module, file.replace('shaders/', ''));
  return module;
}

export function record(encoder: GPUCommandEncoder | GPURenderBundleEncoder, calls: readonly Call[]): void {
  let target = encoder as unknown as Methods;
  for (const [method, args] of calls) {
    if (!target[method]) throw new Skip(`This runtime's WebGPU lacks ${method}().`);
    const result = target[method](...args);
    if (method === 'beginComputePass' || method === 'beginRenderPass') target = result as Methods;
    else if (method === 'end') target = encoder as unknown as Methods;
  }
}

/** With the usages that filling, restoring and checking it need. */
export function createStorage(device: GPUDevice, object: CapturedBuffer | CapturedTexture, isWritten = true): Storage {
  if (object.kind === 'buffer') {
    const { MAP_READ, MAP_WRITE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const { label = '', size, usage } = object.descriptor;
    const widened = usage & MAP_READ ? usage | COPY_DST : (usage & ~MAP_WRITE) | COPY_SRC | COPY_DST;
    return device.createBuffer({ label, size: roundUp(size, 4), usage: widened });
  }
  const { COPY_SRC, COPY_DST, TEXTURE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
  const { descriptor, contents = [], result } = object;
  let usage = descriptor.usage | COPY_DST | (isWritten || result ? COPY_SRC : 0) | (result ? TEXTURE_BINDING : 0);
  if (contents.some(({ aspect }) => aspect)) usage |= RENDER_ATTACHMENT;
  if (isTransient(object)) usage = 'TRANSIENT_ATTACHMENT' in GPUTextureUsage ? descriptor.usage : RENDER_ATTACHMENT;
  return device.createTexture({ ...(descriptor as GPUTextureDescriptor), usage });
}

/** The objects of a recording on a device. The program's own timestamps are left out, as not every device has them. */
export class Objects {
  readonly #made: unknown[] = [];

  constructor(
    private readonly device: GPUDevice,
    private readonly recording: Recording,
    private readonly groups: ReadonlyMap<number, GroupFacts>,
    private readonly written: ReadonlySet<number>,
    canvas?: number,
  ) {
    // Outputs are compared in the order in which they were made, and the first picture that differs is saved.
    const order = new Set([...(canvas === undefined ? [] : [canvas]), ...recording.objects.keys()]);
    for (const index of order) {
      try {
        this.#made[index] = this.#create(recording.objects[index] as CapturedObject, index);
      } catch (error) {
        throw error instanceof Skip ? error : new Error(`WebGPU refuses .objects[${index}]: ${messageOf(error)}`);
      }
    }
    if (canvas !== undefined) this.storage(canvas).label = 'canvas';
  }

  storage(index: number): Storage {
    return this.#made[index] as Storage;
  }

  callOf([method, ...given]: Command): Call[] {
    const args: unknown[] = given.map((argument) => this.resolved(argument) ?? undefined);
    if (method === 'resolveQuerySet' && !args[0]) return [];
    if (method === 'setImmediates') args[1] = Uint32Array.from(args[1] as number[]);
    if (method === 'setBindGroup' || method === 'setVertexBuffer') args[1] ??= null;
    while (args.length > 0 && args.at(-1) === undefined) args.pop();
    return [[method as string, args]];
  }

  resolved(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.resolved(item));
    if (isReference(value)) return this.#made[value.$];
    const entries = Object.entries(value).filter(([key]) => key !== 'timestampWrites');
    return Object.fromEntries(entries.map(([key, item]) => [key, this.resolved(item)]));
  }

  #create(object: CapturedObject, index: number): unknown {
    const { device } = this;
    switch (object.kind) {
      case 'buffer':
      case 'texture':
        return createStorage(device, object, this.written.has(index));
      case 'view':
        return (this.#made[object.texture.$] as GPUTexture).createView(object.descriptor);
      case 'shaderModule': {
        const code = this.recording.shaders[object.file]?.code ?? '';
        return inFile(device.createShaderModule({ label: object.label ?? '', code }), object.file);
      }
      case 'layoutOfPipeline':
        return (this.#made[object.pipeline.$] as GPUComputePipeline).getBindGroupLayout(object.group);
      case 'renderBundle': {
        const encoder = device.createRenderBundleEncoder(object.descriptor as never);
        record(
          encoder,
          object.commands.flatMap((command) => this.callOf(command)),
        );
        return encoder.finish();
      }
      default: {
        if (object.kind === 'querySet' && object.descriptor.type === 'timestamp') return undefined;
        const entries = this.groups.get(index)?.entries;
        const descriptor = this.resolved({ ...object.descriptor, ...(entries && { entries }) });
        return Reflect.apply(device[CREATORS[object.kind]], device, [descriptor]);
      }
    }
  }
}
