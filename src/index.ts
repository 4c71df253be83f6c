/// <reference types="@webgpu/types" preserve="true" />
export { assertEqual } from './core/assert.js';
export type { Benchmark, Benchmark as BenchmarkInterface, Meta, Params, Tuning } from './core/benchmark.js';
export { Executor, type ExecutorOptions } from './core/executor.js';
export { ct, io, matrix, type Matrix } from './core/matrix.js';
export { definePlugin, type Plugin, type Registry } from './core/plugin.js';
export { randomF32, randomU32 } from './core/random.js';
export { pow2, range } from './core/range.js';
export type { PluginSettings } from './core/settings.js';
export type { State } from './core/state.js';
export { GiB, KiB, MiB } from './base/units.js';
export type { Kernel, Stream } from './gpu/types.js';
export * from './elements/index.js';
export type { Result } from './results/model.js';
