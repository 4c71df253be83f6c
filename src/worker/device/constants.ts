import type { KernelOptions } from '../../api/stream.js';

/** A browser takes `true` and `false` as 1 and 0, and Dawn in Node refuses them. */
export function numericConstants(constants: KernelOptions['constants']): Record<string, number> {
  return Object.fromEntries(
    Object.entries(constants ?? {}).map(([name, value]) => [name, typeof value === 'boolean' ? Number(value) : value]),
  );
}

/** The caller's descriptor stays as it is. */
export function withNumericConstants<T extends GPUComputePipelineDescriptor | GPURenderPipelineDescriptor>(
  given: T,
): T {
  const stages: Partial<Record<'compute' | 'vertex' | 'fragment', GPUProgrammableStage>> = given;
  const changed = (['compute', 'vertex', 'fragment'] as const).flatMap((kind) => {
    const stage = stages[kind];
    const hasBoolean = Object.values(stage?.constants ?? {}).some((value) => typeof value === 'boolean');
    return hasBoolean ? [[kind, { ...stage, constants: numericConstants(stage?.constants) }]] : [];
  });
  return changed.length > 0 ? { ...given, ...Object.fromEntries(changed) } : given;
}
