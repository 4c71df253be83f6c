// Older runtimes lack the constant. Such a texture has no memory to read.
const TRANSIENT_ATTACHMENT = 0x20;

/** The same buffer, with the usage that reading it back takes. */
export function readableBuffer(descriptor: GPUBufferDescriptor): GPUBufferDescriptor {
  const { usage } = descriptor;
  return usage & GPUBufferUsage.MAP_READ ? descriptor : { ...descriptor, usage: usage | GPUBufferUsage.COPY_SRC };
}

/** The same texture, with the usage that a shader needs to load its texels. */
export function readableTexture(descriptor: GPUTextureDescriptor): GPUTextureDescriptor {
  const { usage } = descriptor;
  return usage & TRANSIENT_ATTACHMENT ? descriptor : { ...descriptor, usage: usage | GPUTextureUsage.TEXTURE_BINDING };
}
