/// <reference types="@webgpu/types" preserve="true" />
export { assertEqual } from './api/assert.js';
export type { Benchmark, Benchmark as BenchmarkInterface, Meta, Tuning } from './api/benchmark.js';
export type { Params } from './api/params.js';
export { Executor, type ExecutorOptions } from './measure/executor.js';
export { ct, io, matrix, type Matrix } from './api/matrix.js';
export { definePlugin, type Plugin, type PluginSettings, type Registry } from './api/plugin.js';
export { randomF32, randomU32 } from './api/random.js';
export { pow2, range } from './api/range.js';
export type { State, StreamCallback } from './api/state.js';
export { GiB, KiB, MiB } from './base/units.js';
export type { Kernel, Stream } from './api/stream.js';
export * from './elements/index.js';
export type { Result } from './results/model.js';
