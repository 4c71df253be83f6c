type Storage = GPUBuffer | GPUTexture;

// Older runtimes lack the constant. Such a texture has no memory to read.
const TRANSIENT_ATTACHMENT = 0x20;

const widened = new WeakSet<Storage>();

/** A buffer is read by a copy, and a texture by a shader. */
export function isReadable(resource: Storage): boolean {
  const needed = 'createView' in resource ? GPUTextureUsage.TEXTURE_BINDING : GPUBufferUsage.COPY_SRC;
  return widened.has(resource) || (resource.usage & needed) !== 0;
}

/** Makes a buffer or a texture that can be read. It shows the usage that was asked for, by which a library may pool it. */
export function makeReadable<Descriptor extends GPUBufferDescriptor | GPUTextureDescriptor, Made extends Storage>(
  create: (descriptor: Descriptor) => Made,
  descriptor: Descriptor,
): Made {
  const { usage } = descriptor;
  const [needed, obstacle] =
    'format' in descriptor
      ? [GPUTextureUsage.TEXTURE_BINDING, TRANSIENT_ATTACHMENT]
      : [GPUBufferUsage.COPY_SRC, GPUBufferUsage.MAP_READ];
  if (usage & (needed | obstacle)) return create(descriptor);
  const made = create({ ...descriptor, usage: usage | needed });
  widened.add(made);
  return Object.defineProperty(made, 'usage', { value: usage });
}
