import type { State } from '../../api/state.js';
import type { Stream } from '../../api/stream.js';
import type {
  Dispatch,
  RecordedBuffer,
  RecordedPipeline,
  RecordedTexture,
  Recording,
} from '../../protocol/recording.js';

export type Stored = RecordedBuffer | RecordedTexture;
type Storage = GPUBuffer | GPUTexture;

/** A recording on a row's device. */
export class Replay {
  readonly storage = new Map<Stored, Storage>();
  /** Untouched copies of what a call both reads and writes. */
  readonly #originals = new Map<Storage, Storage>();
  readonly #commands: readonly ((encoder: GPUCommandEncoder) => void)[];

  constructor(
    private readonly state: State,
    { resources, pipelines, commands }: Recording,
  ) {
    const made = resources.map((each) => {
      if (each.kind === 'sampler') return state.device.createSampler(each.descriptor);
      const resource = this.#create(each, each.label);
      this.storage.set(each, resource);
      if (each.isRead && each.isWritten) this.#originals.set(resource, this.#create(each, `${each.label} at first`));
      return resource;
    });
    const compiled = pipelines.map((each) => this.#compile(each));
    this.#commands = commands.map((each) => this.#dispatch(each, compiled[each.pipeline] as GPUComputePipeline, made));
  }

  get needsRestoring(): boolean {
    return this.#originals.size > 0;
  }

  call({ encoder }: Stream): void {
    for (const record of this.#commands) record(encoder);
  }

  restore({ encoder }: Stream): void {
    for (const [target, original] of this.#originals) {
      if ('createView' in target) {
        const size = [target.width, target.height, target.depthOrArrayLayers];
        encoder.copyTextureToTexture({ texture: original as GPUTexture }, { texture: target }, size);
      } else encoder.copyBufferToBuffer(original as GPUBuffer, 0, target, 0, target.size);
    }
  }

  write(stored: Stored, bytes: Uint8Array, target = this.storage.get(stored)): void {
    const [{ queue }, data] = [this.state.device, bytes as GPUAllowSharedBufferSource];
    if (stored.kind === 'buffer') return void queue.writeBuffer(target as GPUBuffer, 0, data);
    const [, rowsPerImage, layers] = stored.size;
    const bytesPerRow = bytes.length / rowsPerImage / layers;
    queue.writeTexture({ texture: target as GPUTexture }, data, { bytesPerRow, rowsPerImage }, [...stored.size]);
  }

  #create(stored: Stored, label: string): Storage {
    const { device } = this.state;
    const { COPY_SRC, COPY_DST } = stored.kind === 'buffer' ? GPUBufferUsage : GPUTextureUsage;
    const usage = stored.usage | COPY_SRC | COPY_DST;
    const resource =
      stored.kind === 'buffer'
        ? device.createBuffer({ label, usage, size: stored.contents.length })
        : device.createTexture({
            label,
            usage,
            size: [...stored.size],
            format: stored.format,
            dimension: stored.dimension,
          });
    this.write(stored, stored.contents, resource);
    return resource;
  }

  #compile({ label, code, entryPoint, constants, layout }: RecordedPipeline): GPUComputePipeline {
    const { device } = this.state;
    const bindGroupLayouts = layout.map((entries) => device.createBindGroupLayout({ entries: [...entries] }));
    return device.createComputePipeline({
      label,
      layout: device.createPipelineLayout({ bindGroupLayouts }),
      compute: { module: device.createShaderModule({ code }), entryPoint, constants },
    });
  }

  #dispatch(
    { groups, workgroups }: Dispatch,
    pipeline: GPUComputePipeline,
    made: readonly (Storage | GPUSampler)[],
  ): (encoder: GPUCommandEncoder) => void {
    const bindGroups = groups.map((bindings, group) => {
      const entries = bindings.map(({ binding, resource: at, view }): GPUBindGroupEntry => {
        const resource = made[at] as Storage | GPUSampler;
        if ('createView' in resource) return { binding, resource: resource.createView(view) };
        return { binding, resource: 'mapAsync' in resource ? { buffer: resource } : resource };
      });
      return this.state.device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries });
    });
    return (encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      for (const [index, group] of bindGroups.entries()) pass.setBindGroup(index, group);
      pass.dispatchWorkgroups(...workgroups);
      pass.end();
    };
  }
}
