import type { State } from '../api/state.js';

/** Where a resource's items are, among its bytes. */
export interface Span {
  readonly offset: number;
  readonly stride: number;
  readonly count: number;
}

interface Storage {
  readonly label: string;
  readonly usage: number;
  /** What it holds before each call. A texture's texels follow each other with no gaps. */
  readonly contents: Uint8Array;
  /** What the commands may do with it. */
  readonly isRead: boolean;
  readonly isWritten: boolean;
  /** If any resource has this, `ab` and `tune` compare only those that do. */
  readonly isOutput: boolean;
  /** The items that the commands are expected to write. */
  readonly toWrite?: Span;
}

export interface RecordedBuffer extends Storage {
  readonly kind: 'buffer';
}

export interface RecordedTexture extends Storage {
  readonly kind: 'texture';
  readonly format: GPUTextureFormat;
  readonly dimension: GPUTextureDimension;
  readonly size: readonly [width: number, height: number, depthOrLayers: number];
}

export interface RecordedSampler {
  readonly kind: 'sampler';
  readonly descriptor: GPUSamplerDescriptor;
}

export type RecordedResource = RecordedBuffer | RecordedTexture | RecordedSampler;

export interface RecordedPipeline {
  readonly label: string;
  readonly code: string;
  readonly entryPoint: string;
  readonly constants: Readonly<Record<string, number>>;
  /** The entries of each group. */
  readonly layout: readonly (readonly GPUBindGroupLayoutEntry[])[];
}

export interface RecordedBinding {
  readonly binding: number;
  readonly resource: number;
  readonly view?: GPUTextureViewDescriptor;
}

export interface Dispatch {
  readonly kind: 'dispatch';
  readonly pipeline: number;
  readonly groups: readonly (readonly RecordedBinding[])[];
  readonly workgroups: readonly [x: number, y: number, z: number];
}

/** One call as plain data. Commands name resources and pipelines by their places in these lists. */
export interface Recording {
  readonly resources: readonly RecordedResource[];
  readonly pipelines: readonly RecordedPipeline[];
  readonly commands: readonly Dispatch[];
  readonly items: number;
  /** Its lengths and threads, for people. */
  readonly workload: string;
  /** The failure of a call that changes nothing, and the advice for one that leaves most of an output unwritten. */
  readonly ifIdle: string;
  readonly ifSparse: string;
}

/** How a benchmark that is data reaches the worker's replayer, which then does all that a `run` does. */
export const replayers = new WeakMap<State, (recording: Recording) => Promise<void>>();
