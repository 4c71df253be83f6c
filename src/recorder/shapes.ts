// Copies of WebGPU's arguments. Programs reuse their descriptors and put their own keys into them, so a copy takes
// just what WebGPU reads, and converts it as WebGPU does.
import { Made, made } from './objects.js';

type Shape = (value: unknown) => unknown;
type Triple = [number, number, number];

const copy = (shape: Shape, value: unknown): unknown => (value === undefined ? undefined : shape(value));

const integer = (value: unknown): number => Math.trunc(Number(value));
const object: Shape = (value) => made.get(value as object) ?? null;

let hasUsedUp = false;

function list(shape: Shape): Shape {
  return (items) => {
    hasUsedUp ||= 'next' in (items as object);
    return Array.from(items as Iterable<unknown>, (item) => (item === null || item === undefined ? null : shape(item)));
  };
}

function withObjects(value: unknown): unknown {
  if (value instanceof Made) return value.object;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(withObjects);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withObjects(member)]));
}

/** Copies `given`, and also gives what to call WebGPU with. That is `given`, unless copying used an iterator in it up. */
export function copied<Given, Copy>(given: Given, copyOf: () => Copy): [copy: Copy, forCall: Given] {
  hasUsedUp = false;
  const result = copyOf();
  return [result, hasUsedUp ? (withObjects(result) as Given) : given];
}

const all = (shape: Shape, keys: string): Record<string, Shape> =>
  Object.fromEntries(keys.split(' ').map((key) => [key, shape]));

function dictionary(...groups: Record<string, Shape>[]): Shape {
  const shapes = groups.flatMap((group) => Object.entries(group));
  return (value) => {
    const members: Record<string, unknown> = {};
    for (const [key, shape] of shapes) {
      const member = (value as Record<string, unknown> | null)?.[key];
      if (member !== undefined) members[key] = shape(member);
    }
    return members;
  };
}

const texts = (keys: string): Record<string, Shape> => all(String, keys);
const integers = (keys: string): Record<string, Shape> => all(integer, keys);
const floats = (keys: string): Record<string, Shape> => all(Number, keys);
const flags = (keys: string): Record<string, Shape> => all(Boolean, keys);
const labelled = (...groups: Record<string, Shape>[]): Shape => dictionary(texts('label'), ...groups);

/** What WebGPU takes as a sequence or as a dictionary. */
function itemsOf(value: unknown, keys: readonly string[], missing: number): number[] {
  const given = (value ?? {}) as Record<string, unknown> | Iterable<unknown>;
  const items = Symbol.iterator in given ? [...(given as Iterable<unknown>)] : keys.map((key) => given[key]);
  return keys.map((_, at) => Number(items[at] ?? missing));
}

export const extent = (value: unknown): Triple =>
  itemsOf(value, ['width', 'height', 'depthOrArrayLayers'], 1).map(integer) as Triple;
export const origin = (value: unknown): Triple => itemsOf(value, ['x', 'y', 'z'], 0).map(integer) as Triple;
const colour: Shape = (value) => itemsOf(value, ['r', 'g', 'b', 'a'], 0);

const constants: Shape = (value) =>
  Object.fromEntries(Object.entries(value as object).map(([name, number]) => [name, Number(number)]));
const stage = { module: object, entryPoint: String, constants };
const layout: Shape = (value) => made.get(value as object) ?? 'auto';
const face = dictionary(texts('compare failOp depthFailOp passOp'));
const blend = dictionary(all(dictionary(texts('operation srcFactor dstFactor')), 'color alpha'));
const attributes = list(dictionary(texts('format'), integers('offset shaderLocation')));
const bufferBinding = dictionary({ buffer: object }, integers('offset size'));
const resource: Shape = (value) => made.get(value as object) ?? bufferBinding(value);

const layoutEntry = dictionary(integers('binding visibility'), {
  buffer: dictionary({ type: String, hasDynamicOffset: Boolean, minBindingSize: integer }),
  sampler: dictionary(texts('type')),
  texture: dictionary(texts('sampleType viewDimension'), flags('multisampled')),
  storageTexture: dictionary(texts('access format viewDimension')),
  externalTexture: dictionary(),
});

const DESCRIPTORS = {
  buffer: labelled(integers('size usage')),
  texture: labelled(
    { size: extent, viewFormats: list(String) },
    texts('format dimension textureBindingViewDimension'),
    integers('usage mipLevelCount sampleCount'),
  ),
  view: labelled(
    texts('format dimension aspect swizzle'),
    integers('usage baseMipLevel mipLevelCount baseArrayLayer arrayLayerCount'),
  ),
  sampler: labelled(
    texts('addressModeU addressModeV addressModeW magFilter minFilter mipmapFilter compare'),
    floats('lodMinClamp lodMaxClamp maxAnisotropy'),
  ),
  querySet: labelled({ type: String, count: integer }),
  bindGroupLayout: labelled({ entries: list(layoutEntry) }),
  pipelineLayout: labelled({ bindGroupLayouts: list(object), immediateSize: integer }),
  bindGroup: labelled({ layout, entries: list(dictionary({ binding: integer, resource })) }),
  computePipeline: labelled({ layout, compute: dictionary(stage) }),
  renderPipeline: labelled({
    layout,
    vertex: dictionary(stage, { buffers: list(dictionary({ arrayStride: integer, stepMode: String, attributes })) }),
    fragment: dictionary(stage, { targets: list(dictionary({ format: String, blend, writeMask: integer })) }),
    primitive: dictionary(texts('topology stripIndexFormat frontFace cullMode'), flags('unclippedDepth')),
    multisample: dictionary(integers('count mask'), flags('alphaToCoverageEnabled')),
    depthStencil: dictionary(
      { depthWriteEnabled: Boolean, stencilFront: face, stencilBack: face },
      texts('format depthCompare'),
      integers('stencilReadMask stencilWriteMask depthBias'),
      floats('depthBiasSlopeScale depthBiasClamp'),
    ),
  }),
  renderBundle: labelled(
    { colorFormats: list(String), depthStencilFormat: String, sampleCount: integer },
    flags('depthReadOnly stencilReadOnly'),
  ),
};

export const copyDescriptor = (kind: keyof typeof DESCRIPTORS, descriptor: unknown): object =>
  DESCRIPTORS[kind](descriptor ?? {}) as object;

const timestampWrites = dictionary({ querySet: object }, integers('beginningOfPassWriteIndex endOfPassWriteIndex'));
const renderPass = labelled({
  colorAttachments: list(
    dictionary(all(object, 'view resolveTarget'), texts('loadOp storeOp'), { clearValue: colour, depthSlice: integer }),
  ),
  depthStencilAttachment: dictionary(
    { view: object, depthClearValue: Number, stencilClearValue: integer },
    texts('depthLoadOp depthStoreOp stencilLoadOp stencilStoreOp'),
    flags('depthReadOnly stencilReadOnly'),
  ),
  occlusionQuerySet: object,
  timestampWrites,
  maxDrawCount: integer,
});
const inBuffer = dictionary({ buffer: object }, integers('offset bytesPerRow rowsPerImage'));
const inTexture = dictionary({ texture: object, mipLevel: integer, origin, aspect: String });
const times = (count: number, shape: Shape): Shape[] => Array<Shape>(count).fill(shape);

const COMMANDS: Readonly<Record<string, readonly Shape[]>> = {
  beginComputePass: [labelled({ timestampWrites })],
  beginRenderPass: [renderPass],
  end: [],
  copyBufferToBuffer: [object, integer, object, integer, integer],
  copyBufferToTexture: [inBuffer, inTexture, extent],
  copyTextureToBuffer: [inTexture, inBuffer, extent],
  copyTextureToTexture: [inTexture, inTexture, extent],
  clearBuffer: [object, integer, integer],
  resolveQuerySet: [object, integer, integer, object, integer],
  pushDebugGroup: [String],
  popDebugGroup: [],
  insertDebugMarker: [String],
  setPipeline: [object],
  setBindGroup: [integer, object, list(integer)],
  setImmediates: [integer, list(integer)],
  dispatchWorkgroups: times(3, integer),
  dispatchWorkgroupsIndirect: [object, integer],
  setIndexBuffer: [object, String, integer, integer],
  setVertexBuffer: [integer, object, integer, integer],
  draw: times(4, integer),
  drawIndexed: times(5, integer),
  drawIndirect: [object, integer],
  drawIndexedIndirect: [object, integer],
  setViewport: times(6, Number),
  setScissorRect: times(4, integer),
  setBlendConstant: [colour],
  setStencilReference: [integer],
  beginOcclusionQuery: [integer],
  endOcclusionQuery: [],
  executeBundles: [list(object)],
};

export const isKnownCommand = (method: string): boolean => method in COMMANDS;

export function copyArguments(method: string, args: readonly unknown[]): unknown[] {
  const copies = (COMMANDS[method] ?? []).map((shape, at) => copy(shape, args[at]));
  return copies.slice(0, copies.findLastIndex((value) => value !== undefined) + 1);
}

/** The bytes that `writeBuffer` and `setImmediates` take, whose offset and size count the items of a typed array. */
export function bytesOf(data: GPUAllowSharedBufferSource, offset = 0, size?: number): Uint8Array {
  const unit = 'BYTES_PER_ELEMENT' in data ? Number(data.BYTES_PER_ELEMENT) : 1;
  const whole = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
  const start = integer(offset) * unit;
  return whole.subarray(start, size === undefined ? undefined : start + integer(size) * unit);
}
