import type { CapturedObject } from '../protocol/capture.js';

export type Kind = CapturedObject['kind'];
export type Encoder = 'command encoder' | 'compute pass' | 'render pass' | 'render bundle';

/** What the references under a key of a descriptor may stand for. No other key may hold one. */
export const KINDS_BY_KEY: ReadonlyMap<string, readonly Kind[]> = new Map<string, Kind[]>([
  ['module', ['shaderModule']],
  ['layout', ['pipelineLayout', 'bindGroupLayout', 'layoutOfPipeline']],
  ['bindGroupLayouts', ['bindGroupLayout', 'layoutOfPipeline']],
  ['pipeline', ['computePipeline', 'renderPipeline']],
  ['resource', ['buffer', 'texture', 'view', 'sampler']],
  ['buffer', ['buffer']],
  ['texture', ['texture']],
  ['canvas', ['texture']],
  ['view', ['view', 'texture']],
  ['resolveTarget', ['view', 'texture']],
  ['querySet', ['querySet']],
  ['occlusionQuerySet', ['querySet']],
  ['bindGroup', ['bindGroup']],
  ['bundles', ['renderBundle']],
]);

const OUTSIDE: Encoder[] = ['command encoder'];
const DRAWING: Encoder[] = ['render pass', 'render bundle'];
const BINDING: Encoder[] = ['compute pass', ...DRAWING];

/**
 * For each method, where it may stand, and its first arguments: a key of `KINDS_BY_KEY`, `object`, `list`, `number` or
 * `any`. One that ends in `?` may be null or left out.
 */
export const SIGNATURES: Readonly<Record<string, readonly [places: readonly Encoder[], ...parameters: string[]]>> = {
  beginComputePass: [OUTSIDE, 'object?'],
  beginRenderPass: [OUTSIDE, 'object'],
  end: [['compute pass', 'render pass']],
  copyBufferToBuffer: [OUTSIDE, 'buffer', 'number', 'buffer', 'number'],
  copyBufferToTexture: [OUTSIDE, 'object', 'object'],
  copyTextureToBuffer: [OUTSIDE, 'object', 'object'],
  copyTextureToTexture: [OUTSIDE, 'object', 'object'],
  clearBuffer: [OUTSIDE, 'buffer'],
  resolveQuerySet: [OUTSIDE, 'querySet', 'number', 'number', 'buffer', 'number'],
  pushDebugGroup: [[...OUTSIDE, ...BINDING]],
  popDebugGroup: [[...OUTSIDE, ...BINDING]],
  insertDebugMarker: [[...OUTSIDE, ...BINDING]],
  setPipeline: [BINDING, 'pipeline'],
  setBindGroup: [BINDING, 'number', 'bindGroup?', 'list?'],
  setImmediates: [BINDING, 'number', 'list'],
  dispatchWorkgroups: [['compute pass'], 'number'],
  dispatchWorkgroupsIndirect: [['compute pass'], 'buffer'],
  setIndexBuffer: [DRAWING, 'buffer'],
  setVertexBuffer: [DRAWING, 'number', 'buffer?'],
  draw: [DRAWING, 'number'],
  drawIndexed: [DRAWING, 'number'],
  drawIndirect: [DRAWING, 'buffer'],
  drawIndexedIndirect: [DRAWING, 'buffer'],
  setViewport: [['render pass']],
  setScissorRect: [['render pass']],
  setBlendConstant: [['render pass']],
  setStencilReference: [['render pass']],
  beginOcclusionQuery: [['render pass']],
  endOcclusionQuery: [['render pass']],
  executeBundles: [['render pass'], 'bundles'],
};
