import { roundUp } from '../../../primitives/src/support/round-up.js';
import type { CommandStream } from '../device/stream.js';
import { patch } from './patch.js';
import type { WorkGuard } from './work-guard.js';

interface Watch {
  readonly device: GPUDevice;
  readonly stream: CommandStream;
  readonly guard: WorkGuard;
  readonly createOwnBuffer: GPUDevice['createBuffer'];
  submitEarly(): void;
}

type Data = ArrayBufferView | ArrayBufferLike;

/** Dawn on Node aborts on a view of shared memory. */
function unshared(data: Data): GPUAllowSharedBufferSource {
  const buffer = ArrayBuffer.isView(data) ? data.buffer : data;
  if (Object.prototype.toString.call(buffer) !== '[object SharedArrayBuffer]')
    return data as GPUAllowSharedBufferSource;
  return bytesOf(data).slice();
}

/** `offset` and `size` count elements of a typed array, and bytes of anything else, as `writeBuffer` has it. */
export function bytesOf(data: Data, offset = 0, size?: number): Uint8Array {
  const all = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
  const unit = (data as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const end = size === undefined ? all.length : (offset + size) * unit;
  if (offset * unit > end || end > all.length)
    throw new RangeError('writeBuffer was given an offset or a size past the end of its data.');
  return all.subarray(offset * unit, end);
}

/** As a copy from the host's memory, which timestamps can enclose. */
function uploadInStream(
  { stream, createOwnBuffer }: Watch,
  target: GPUBuffer,
  offset: number,
  bytes: Uint8Array,
): void {
  const usage = GPUBufferUsage.MAP_WRITE | GPUBufferUsage.COPY_SRC;
  const staging = createOwnBuffer({ size: roundUp(bytes.length, 4), usage, mappedAtCreation: true });
  new Uint8Array(staging.getMappedRange()).set(bytes);
  staging.unmap();
  stream.encoder.copyBufferToBuffer(staging, 0, target, offset, bytes.length);
  stream.afterSubmit(() => staging.destroy());
}

/** Keeps direct use of the queue in order with the stream, and in the time of a captured call. It gives the undoings. */
export function watchQueue(watch: Watch): (() => void)[] {
  const {
    stream,
    device: { queue },
  } = watch;
  const write = (name: string, direct: () => void, enclosed = (): void => stream.enclose(direct)): undefined => {
    watch.guard.uploads(`called queue.${name}()`);
    if (stream.enclosure) return void enclosed();
    watch.submitEarly();
    direct();
  };
  const undoings = [
    patch(queue, 'submit', (submit) => (commands) => {
      watch.guard.bypasses('called queue.submit()');
      if (stream.enclosure) return void stream.submit([...commands]);
      watch.submitEarly();
      return submit(commands);
    }),
    patch(queue, 'writeBuffer', (writeBuffer) => (buffer, at, data, offset, size) => {
      const bytes = bytesOf(data, offset, size);
      return write(
        'writeBuffer',
        () => writeBuffer(buffer, at, unshared(bytes)),
        () => uploadInStream(watch, buffer, at, bytes),
      );
    }),
    patch(
      queue,
      'writeTexture',
      (writeTexture) =>
        (target, data, ...shape) =>
          write('writeTexture', () => writeTexture(target, unshared(data), ...shape)),
    ),
    patch(queue, 'onSubmittedWorkDone', (wait) => () => (watch.submitEarly(), wait())),
  ];
  if (!queue.copyExternalImageToTexture) return undoings;
  return [
    ...undoings,
    patch(
      queue,
      'copyExternalImageToTexture',
      (copy) =>
        (...args) =>
          write('copyExternalImageToTexture', () => copy(...args)),
    ),
  ];
}
