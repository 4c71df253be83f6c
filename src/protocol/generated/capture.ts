// Generated from schemas/capture.schema.json by `node scripts/schema-types.js`. Edit the schema, not this file.

/** A WebGPU object. */
export type CapturedObject =
  | CapturedBuffer
  | CapturedTexture
  | CapturedView
  | CapturedShader
  | CapturedAutoLayout
  | CapturedBundle
  | CapturedPlain;
/**
 * Some bytes: the index of a file in `data`, an offset in it, and a length. Small ranges share a file.
 *
 * @minItems 3
 * @maxItems 3
 */
export type DataRange = [number, number, number];
/**
 * The name of a method of an encoder, and then its arguments. Objects are references, and an argument that is left out before another is null. `setBindGroup` has its dynamic offsets as one array, `setImmediates` has an offset and an array of u32, and `copyBufferToBuffer` has all five arguments.
 *
 * @minItems 1
 */
export type Command = [unknown, ...unknown[]];
/** A write or a submit. */
export type Step = WriteBufferStep | WriteTextureStep | SubmitStep;

/** The capture.json of a folder that `primbench capture` wrote: the WebGPU objects and commands of some frames of a program. */
export interface Capture {
  /** What kind of file this is. */
  format: 'primbench-capture';
  /** The version of this layout. */
  schema_version: 1;
  /** The program's name, which is the `algo` of its row. */
  name: string;
  /** Its URL with no query, fragment or credentials, or the name of its file. */
  source?: string;
  /** What it ran in. */
  runtime?: string;
  adapter: CapturedAdapter;
  /**
   * The features of the program's device.
   *
   * @maxItems 1000
   */
  features: string[];
  /** The limits that the program asked for. */
  limits: {
    [k: string]: number;
  };

  /** The frames that passed first. */
  skip?: number;
  /** The frames that were kept. All the work of a program with no frame loop is one frame. */
  frames: number;
  /** The seed of `Math.random`, unless that was left alone. */
  seed?: number;
  /**
   * A sentence for each thing that could not be captured.
   *
   * @maxItems 1000
   */
  omitted?: string[];
  canvas?: Reference;
  /**
   * The files in data/.
   *
   * @maxItems 100000
   */
  data: DataFile[];
  /**
   * The objects that the frames use. Each stands after those that it refers to.
   *
   * @maxItems 1000000
   */
  objects: CapturedObject[];
  /**
   * What the frames gave to the queue, in its order.
   *
   * @maxItems 5000000
   */
  steps: Step[];
}

/** An adapter. */
export interface CapturedAdapter {
  /** Its name. */
  name: string;
  /** Its maker. */
  vendor: string;
  /** Its family. */
  architecture: string;
  /** Its driver, where the runtime tells. */
  driver: string;
}

/** Stands for an object, at any depth of a descriptor or of arguments. */
export interface Reference {
  /** Its index in `objects`. */
  $: number;
}

/** The file data/SHA256.bin. */
export interface DataFile {
  /** 64 lower-case hexadecimal digits */
  sha256: string;
  /** In bytes, and at most 64 MiB. */
  size: number;
}

/** A buffer. It is never mapped: what the program wrote into a mapping is in `contents`, or is a `writeBuffer` step. */
export interface CapturedBuffer {
  /** What it is. */
  kind: 'buffer';
  /** WebGPU's own descriptor, as the program gave it. */
  descriptor: {
    label?: string;
    size: number;
    usage: number;
  };

  /** What it holds as the frames begin. Whatever no piece covers is zero. */
  contents?: BufferPiece[];
  /** What it holds as the frames end, if they wrote it. Whatever no piece covers is zero. Without this key it is not checked. */
  result?: BufferPiece[];
}

/** A part of a buffer. Its offset and length are multiples of 4. */
export interface BufferPiece {
  /** In bytes. */
  offset: number;
  data: DataRange;
}

/** A texture, which may stand for a canvas or a video frame. */
export interface CapturedTexture {
  /** What it is. */
  kind: 'texture';
  /** WebGPU's own descriptor, as the program gave it. Its size is always three numbers. */
  descriptor: {
    label?: string;
    /**
     * @minItems 3
     * @maxItems 3
     */
    size: [number, number, number];
    format: string;
    usage: number;
    dimension?: '1d' | '2d' | '3d';
    mipLevelCount?: number;
    sampleCount?: 1 | 4;
    viewFormats?: string[];
    textureBindingViewDimension?: string;
  };

  /** What it holds as the frames begin. Whatever no piece covers is zero. */
  contents?: TexturePiece[];
  /** What it holds as the frames end, if they wrote it. Whatever no piece covers is zero. Without this key it is not checked. */
  result?: TexturePiece[];
}

/** A box of texels of one mip level. They are stored as `writeTexture` takes them. The exceptions are depth, stencil and multisampled textures, which are stored as a shader loads them: one f32 for depth, one u32 for stencil, and four 32-bit numbers for a colour. */
export interface TexturePiece {
  /** From 0. */
  mipLevel: number;
  /** Required for a depth or stencil format. */
  aspect?: 'depth-only' | 'stencil-only';
  /** Which sample of a multisampled texture. */
  sample?: number;
  /**
   * x, y and the layer or z.
   *
   * @minItems 3
   * @maxItems 3
   */
  origin: [number, number, number];
  /**
   * In texels, rounded up to whole blocks of a compressed format.
   *
   * @minItems 3
   * @maxItems 3
   */
  size: [number, number, number];
  /** From one row of texels or blocks to the next. Layers follow each other with no gap, and the last row has its full length. */
  bytesPerRow: number;
  data: DataRange;
}

/** A view of a texture. */
export interface CapturedView {
  /** What it is. */
  kind: 'view';
  texture: Reference;
  descriptor: Descriptor;
}

/** WebGPU's own descriptor, as the program gave it. Objects in it are references, and sequences are arrays. */
export interface Descriptor {
  label?: string;
  [k: string]: unknown;
}

/** A shader module. Modules with the same text may share a file. */
export interface CapturedShader {
  /** What it is. */
  kind: 'shaderModule';
  /** As the program gave it. */
  label?: string;
  /** shaders/NAME.wgsl, where NAME has letters, digits, _, - and full stops, and does not start with a full stop */
  file: string;
  captured: DataRange;
}

/** What `getBindGroupLayout` gave. */
export interface CapturedAutoLayout {
  /** What it is. */
  kind: 'layoutOfPipeline';
  pipeline: Reference;
  group: number;
}

/** A render bundle, with the descriptor of its encoder. */
export interface CapturedBundle {
  /** What it is. */
  kind: 'renderBundle';
  descriptor: Descriptor;
  commands: Command[];
}

/** An object that one of the device's `create` methods makes of its descriptor alone. */
export interface CapturedPlain {
  /** What it is. */
  kind:
    'sampler' | 'querySet' | 'bindGroupLayout' | 'pipelineLayout' | 'bindGroup' | 'computePipeline' | 'renderPipeline';
  descriptor: Descriptor;
}

/** A `queue.writeBuffer`, or what the program wrote into a mapped buffer. */
export interface WriteBufferStep {
  /** What it is. */
  kind: 'writeBuffer';
  buffer: Reference;
  offset: number;
  data: DataRange;
}

/** A `queue.writeTexture`, or the texels that an external image became. */
export interface WriteTextureStep {
  /** What it is. */
  kind: 'writeTexture';
  /** WebGPU's GPUTexelCopyTextureInfo. */
  destination: {
    texture: Reference;
    mipLevel?: number;
    /**
     * @minItems 3
     * @maxItems 3
     */
    origin?: [number, number, number];
    aspect?: string;
  };

  data: DataRange;
  /** WebGPU's GPUTexelCopyBufferLayout, within `data`. */
  layout: {
    offset?: number;
    bytesPerRow?: number;
    rowsPerImage?: number;
  };

  /**
   * @minItems 3
   * @maxItems 3
   */
  size: [number, number, number];
}

/** A `queue.submit`. */
export interface SubmitStep {
  /** What it is. */
  kind: 'submit';
  /** Those of all its command buffers, one after the other. After the beginning of a pass come the commands of the pass, up to `end`. */
  commands: Command[];
}
