import { sum } from 'simple-statistics';
import { factsOf, type Pipeline, type PipelineFacts, type Stage, stageEntryOf } from '../observe/registry.js';
import { type Kernel, shaderOf } from './identify.js';
import { withoutComments } from '../../wgsl/comments.js';

/** A request that returns sooner has compiled nothing: a browser passes it on, and a cache answers it. */
const LEAST_COMPILE_NS = 2e6;

const known = new WeakMap<GPUDevice, Map<string, number>>();

/** With a statement that does nothing, and that no cache has seen. */
function salted(stage: Stage): string {
  const opening = new RegExp(`\\bfn\\s+${stageEntryOf(stage)}\\s*\\([^{]*\\{`);
  return withoutComments(stage.code).replace(opening, `$& var primbench_salt = ${Date.now() % 2 ** 32}u;`);
}

/** Nothing that goes wrong here is the row's fault. */
async function compileAgain(device: GPUDevice, { stages, descriptor }: PipelineFacts): Promise<number> {
  const copy = { ...descriptor };
  device.pushErrorScope('validation');
  for (const stage of stages) {
    const module = device.createShaderModule({ code: salted(stage) });
    Reflect.set(copy, stage.kind, { ...Reflect.get(copy, stage.kind), module });
  }
  if (await device.popErrorScope()) return 0;
  const start = performance.now();
  const made = 'compute' in copy ? device.createComputePipelineAsync(copy) : device.createRenderPipelineAsync(copy);
  return made.then(
    () => (performance.now() - start) * 1e6,
    () => 0,
  );
}

/** The nanoseconds that the host waits for the kernel's pipelines. */
export async function compileTimeOf(device: GPUDevice, { pipelines }: Kernel): Promise<number> {
  const times = known.get(device) ?? new Map<string, number>();
  known.set(device, times);
  const distinct = new Map<string, Pipeline>(pipelines.map((pipeline) => [shaderOf(pipeline), pipeline]));
  for (const [shader, pipeline] of distinct) {
    const facts = factsOf(pipeline);
    if (!facts || times.has(shader)) continue;
    const again = facts.creationNs < LEAST_COMPILE_NS ? await compileAgain(device, facts) : 0;
    times.set(shader, Math.max(facts.creationNs, again));
  }
  return sum([...distinct.keys()].map((shader) => times.get(shader) ?? 0));
}
