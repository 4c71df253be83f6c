import type { CapturedObject } from '../protocol/capture.js';

/** What a WebGPU object was made of. In `parts`, other objects stand as their own `Made`. */
export class Made<Parts extends object = object> {
  constructor(
    readonly kind: CapturedObject['kind'],
    readonly object: GPUObjectBase,
    readonly parts: Parts,
  ) {
    made.set(object, this);
  }
}

/** A buffer or a texture. */
export class Resource extends Made<{ descriptor: { usage: number } }> {
  /** Whether it still holds the zeros that it was made with. */
  isBlank = true;
  isCanvas = false;
  /** Whether timestamps were resolved into it, and no shader can see them. */
  holdsTimes = false;
  declare readonly object: GPUBuffer | GPUTexture;

  constructor(
    readonly device: GPUDevice,
    object: GPUBuffer | GPUTexture,
    descriptor: { usage: number },
  ) {
    super('createView' in object ? 'texture' : 'buffer', object, { descriptor });
  }

  get asBuffer(): GPUBuffer | undefined {
    return 'createView' in this.object ? undefined : this.object;
  }

  get asTexture(): GPUTexture | undefined {
    return 'createView' in this.object ? this.object : undefined;
  }
}

export const made = new WeakMap<object, Made>();

export function resourceOf(object: object): Resource | undefined {
  const found = made.get(object);
  return found instanceof Resource ? found : undefined;
}

/** A type of WebGPU's, with `Made` in the place of objects and arrays in that of sequences. */
export type Copy<T> = T extends { __brand: string }
  ? Made
  : T extends string | number | boolean | null | undefined
    ? T
    : T extends Iterable<infer Item>
      ? Copy<Item>[]
      : { [Key in keyof T]: Copy<T[Key]> };

/** The descriptor that an object of a known kind was made with. */
export const descriptorOf = <T>({ parts }: Made): Copy<T> => (parts as { descriptor: Copy<T> }).descriptor;

export type Command = [method: string, ...args: unknown[]];
