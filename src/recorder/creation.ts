// Notes what every object is made of, from the program's start, because a kept frame may use any of them.
import { descriptorOf, Made, made, Resource } from './objects.js';
import { wrap } from './patch.js';
import { copied, copyDescriptor } from './shapes.js';
import { isLoaded, TRANSIENT_ATTACHMENT } from './texels.js';

const PLAIN = ['sampler', 'querySet', 'bindGroupLayout', 'pipelineLayout', 'bindGroup'] as const;
const PIPELINES = ['computePipeline', 'renderPipeline'] as const;

const creatorOf = (kind: string): string => `create${kind.charAt(0).toUpperCase()}${kind.slice(1)}`;

/** The resource shows the usage that was asked for, by which a library may pool it. */
function note(device: GPUDevice, object: GPUBuffer | GPUTexture, descriptor: { usage: number }): Resource {
  Object.defineProperty(object, 'usage', { value: descriptor.usage });
  return new Resource(device, object, descriptor);
}

function wrapResources(): void {
  wrap<GPUDevice, [GPUBufferDescriptor], GPUBuffer>('GPUDevice', 'createBuffer', (device, [given], create) => {
    const descriptor = copyDescriptor('buffer', given) as GPUBufferDescriptor;
    const added = descriptor.usage & GPUBufferUsage.MAP_READ ? 0 : GPUBufferUsage.COPY_SRC;
    const mappedAtCreation = Boolean(given.mappedAtCreation);
    const buffer = create({ ...descriptor, mappedAtCreation, usage: descriptor.usage | added });
    note(device, buffer, descriptor).isBlank = !mappedAtCreation;
    return buffer;
  });
  wrap<GPUDevice, [GPUTextureDescriptor], GPUTexture>('GPUDevice', 'createTexture', (device, [given], create) => {
    const descriptor = copyDescriptor('texture', given) as GPUTextureDescriptor;
    const { COPY_SRC, TEXTURE_BINDING } = GPUTextureUsage;
    const added = COPY_SRC | (isLoaded(descriptor) ? TEXTURE_BINDING : 0);
    const usage = descriptor.usage | (descriptor.usage & TRANSIENT_ATTACHMENT ? 0 : added);
    const texture = create({ ...descriptor, usage });
    note(device, texture, descriptor);
    return texture;
  });
  wrap<GPUTexture, unknown[], GPUTextureView>('GPUTexture', 'createView', (texture, args, create) => {
    const view = create(...args);
    new Made('view', view, { texture: made.get(texture), descriptor: copyDescriptor('view', args[0]) });
    return view;
  });
}

/** `waitFor` gets each compilation that is under way. */
export function wrapCreation(waitFor: <T>(work: Promise<T>) => Promise<T>): void {
  wrapResources();
  for (const kind of [...PLAIN, ...PIPELINES]) {
    wrap<GPUDevice, unknown[], GPUObjectBase>('GPUDevice', creatorOf(kind), (_, [given = {}], create) => {
      const [descriptor, forCall] = copied(given, () => copyDescriptor(kind, given));
      return new Made(kind, create(forCall), { descriptor }).object;
    });
  }
  for (const kind of PIPELINES) {
    wrap<GPUDevice, unknown[], Promise<GPUObjectBase>>(
      'GPUDevice',
      `${creatorOf(kind)}Async`,
      async (_, [given], create) => {
        const [descriptor, forCall] = copied(given, () => copyDescriptor(kind, given));
        return new Made(kind, await waitFor(create(forCall)), { descriptor }).object;
      },
    );
    const type = creatorOf(kind).replace('create', 'GPU');
    wrap<object, [number], GPUBindGroupLayout>(type, 'getBindGroupLayout', (pipeline, [group], get) => {
      const layout = get(group);
      new Made('layoutOfPipeline', layout, { pipeline: made.get(pipeline), group: Number(group) });
      return layout;
    });
  }
  wrap<GPUDevice, [GPUShaderModuleDescriptor], GPUShaderModule>(
    'GPUDevice',
    'createShaderModule',
    (_, [given], create) => {
      const module = create(given);
      new Made('shaderModule', module, { code: String(given.code) });
      return module;
    },
  );
}

export const codeOf = (module: Made): string => (module.parts as { code: string }).code;

/** The shader modules of a pipeline. */
export function modulesOf(pipeline: Made): Made[] {
  const { compute, vertex, fragment } = descriptorOf<Record<string, GPUProgrammableStage | undefined>>(pipeline);
  return [compute, vertex, fragment].flatMap((stage) => stage?.module ?? []);
}
