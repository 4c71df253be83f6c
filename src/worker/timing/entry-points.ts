import { patch } from '../guards/patch.js';

type Pipeline = GPUComputePipeline | GPURenderPipeline;
type Descriptor = GPUComputePipelineDescriptor | GPURenderPipelineDescriptor;

const sources = new WeakMap<GPUShaderModule, string>();
const stages = new WeakMap<Pipeline, GPUProgrammableStage & { kind: string }>();

/** Notes what each pipeline is made of, since WebGPU does not tell afterwards. It gives the undoings. */
export function watchPipelines(device: GPUDevice, onShader: (shader: GPUShaderModule) => void): (() => void)[] {
  const note = <P extends Pipeline>(pipeline: P, descriptor: Descriptor): P => {
    const [kind, { module, entryPoint }] =
      'compute' in descriptor
        ? ['compute', descriptor.compute]
        : descriptor.fragment
          ? ['fragment', descriptor.fragment]
          : ['vertex', descriptor.vertex];
    stages.set(pipeline, { kind, module, entryPoint });
    return pipeline;
  };
  return [
    patch(device, 'createShaderModule', (create) => (descriptor) => {
      const shader = create(descriptor);
      sources.set(shader, descriptor.code);
      onShader(shader);
      return shader;
    }),
    patch(device, 'createComputePipeline', (create) => (given) => note(create(given), given)),
    patch(device, 'createRenderPipeline', (create) => (given) => note(create(given), given)),
    patch(device, 'createComputePipelineAsync', (create) => async (given) => note(await create(given), given)),
    patch(device, 'createRenderPipelineAsync', (create) => async (given) => note(await create(given), given)),
  ];
}

export function entryPointOf(pipeline: Pipeline): string | undefined {
  const stage = stages.get(pipeline);
  if (!stage || stage.entryPoint) return stage?.entryPoint;
  const code = sources.get(stage.module)?.replace(/\/\/.*|\/\*[^]*?\*\//g, '') ?? '';
  return new RegExp(`@${stage.kind}\\b[^]*?\\bfn\\s+([^\\s(]+)`).exec(code)?.[1];
}
