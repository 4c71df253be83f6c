// Everything that changes a resource goes through the recorder, which knows whether it is to be kept.
import type { Canvases } from './canvas.js';
import { encoded } from './encoders.js';
import { type Resource, resourceOf } from './objects.js';
import { unrecorded, wrap } from './patch.js';
import { markTimes } from './queries.js';
import { bytesOf, extent, origin } from './shapes.js';
import type { Take } from './take.js';
import type { Box } from './texels.js';
import { usesOf } from './uses.js';

/** What these wrappers need of the recorder. */
export interface Keeper {
  readonly isOver: boolean;
  readonly canvases: Canvases;
  takeOf(device: GPUDevice): Take | undefined;
  ignores(device: GPUDevice): boolean;
  submitted(canvases: readonly Resource[]): void;
  waitFor<T>(work: Promise<T>): Promise<T>;
  destroy(object: object, destroy: () => void): void;
}

type WriteBuffer = [GPUBuffer, number, ...Parameters<typeof bytesOf>];

const never = <T>(): Promise<T> => new Promise(() => {});

function boxOf({ mipLevel = 0, origin: corner, aspect }: GPUTexelCopyTextureInfo, size: unknown): Box {
  return { mipLevel, origin: origin(corner), size: extent(size), ...(aspect && aspect !== 'all' && { aspect }) };
}

function wrapWrites(recorder: Keeper): void {
  function write(target: object, call: () => void, keep: (take: Take, resource: Resource) => void): void {
    const resource = resourceOf(target);
    if (resource && recorder.ignores(resource.device)) return;
    const take = resource && recorder.takeOf(resource.device);
    if (take) keep(take, resource);
    else call();
    if (resource) resource.isBlank = false;
  }
  wrap<GPUQueue, WriteBuffer>('GPUQueue', 'writeBuffer', (_, args, real) => {
    const [[buffer, offset, ...data], call] = [args, () => real(...args)];
    write(buffer, call, (take, resource) => take.writeBuffer(resource, Math.trunc(offset), bytesOf(...data), call));
  });
  wrap<GPUQueue, Parameters<GPUQueue['writeTexture']>>('GPUQueue', 'writeTexture', (_, args, real) => {
    const [[to, , , size], call] = [args, () => real(...args)];
    write(to.texture, call, (take, resource) => take.writeTexture(resource, boxOf(to, size), call));
  });
  type CopyImage = Parameters<GPUQueue['copyExternalImageToTexture']>;
  wrap<GPUQueue, CopyImage>('GPUQueue', 'copyExternalImageToTexture', (_, args, real) => {
    const [[{ source }, to, size], call] = [args, () => real(...args)];
    recorder.canvases.noteRead(source);
    write(to.texture, call, (take, resource) => take.writeTexture(resource, boxOf(to, size), call));
  });
}

function wrapMapping(recorder: Keeper): void {
  const ranges = new WeakMap<GPUBuffer, [offset: number, bytes: ArrayBuffer][]>();
  wrap<GPUBuffer, unknown[], Promise<unknown>>('GPUBuffer', 'mapAsync', (buffer, args, map) => {
    if (recorder.isOver) return never();
    const resource = resourceOf(buffer);
    if (resource && buffer.usage & GPUBufferUsage.MAP_WRITE) {
      recorder.takeOf(resource.device)?.beforeMapping(resource);
      resource.isBlank = false;
      ranges.set(buffer, []);
    }
    return recorder.waitFor(map(...args));
  });
  wrap<GPUBuffer, [number?, number?], ArrayBuffer>('GPUBuffer', 'getMappedRange', (buffer, args, get) => {
    const bytes = get(...args);
    ranges.get(buffer)?.push([args[0] ?? 0, bytes]);
    return bytes;
  });
  wrap<GPUBuffer>('GPUBuffer', 'unmap', (buffer, _, unmap) => {
    const resource = resourceOf(buffer);
    const take = resource && recorder.takeOf(resource.device);
    if (take)
      for (const [offset, bytes] of ranges.get(buffer) ?? []) take.mappedWrite(resource, offset, new Uint8Array(bytes));
    ranges.delete(buffer);
    unmap();
  });
}

export function wrapQueue(recorder: Keeper): void {
  wrapWrites(recorder);
  wrapMapping(recorder);
  wrap<GPUQueue, [Iterable<GPUCommandBuffer>]>('GPUQueue', 'submit', (queue, [given], real) => {
    const buffers = [...given];
    const lists = buffers.flatMap((buffer) => encoded.get(buffer) ?? []);
    const commands = lists.flatMap((list) => list.commands);
    const call = (): unknown => real(buffers);
    if (!lists[0] || commands.length === 0) return call();
    const { device } = lists[0];
    if (recorder.ignores(device)) return;
    const uses = usesOf(commands);
    const take = recorder.takeOf(device);
    if (take) take.submit(commands, uses, call);
    else call();
    const written = [...uses].flatMap(([resource, access]) => (access === 'read' ? [] : [resource]));
    for (const resource of written) resource.isBlank = false;
    markTimes(commands);
    void recorder.waitFor(unrecorded(() => queue.onSubmittedWorkDone()).catch(() => {}));
    return recorder.submitted(written.filter(({ isCanvas }) => isCanvas));
  });
  wrap<GPUQueue, [], Promise<unknown>>('GPUQueue', 'onSubmittedWorkDone', (_, __, wait) =>
    recorder.isOver ? never() : wait(),
  );
  for (const type of ['GPUBuffer', 'GPUTexture', 'GPUDevice'])
    wrap<object>(type, 'destroy', (object, _, destroy) => recorder.destroy(object, destroy));
}
