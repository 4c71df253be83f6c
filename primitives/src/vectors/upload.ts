import type { ElementType } from '../elements/element-type.js';
import { scalarParts } from '../elements/words.js';

/** Writes `bytes` from the byte `at` on, and no others, unless the rest of their last word `isPadding`. */
export function upload(
  device: GPUDevice,
  type: ElementType,
  buffer: GPUBuffer,
  at: number,
  bytes: Uint8Array<ArrayBuffer>,
  isPadding: boolean,
): void {
  function merge(from: number, part: Uint8Array): void {
    if (part.length === 0) return;
    const narrow = scalarParts(type).find((scalar) => scalar.type.writeInWord)?.type as Required<ElementType>;
    narrow.writeInWord(device, buffer, at + from, part);
  }
  const head = Math.min(bytes.length, (4 - (at % 4)) % 4);
  const tail = bytes.length - ((bytes.length - head) % 4);
  merge(0, bytes.subarray(0, head));
  if (tail > head) device.queue.writeBuffer(buffer, at + head, bytes, head, tail - head);
  if (!isPadding || tail === bytes.length) return merge(tail, bytes.subarray(tail));
  const lastWord = new Uint8Array(4);
  lastWord.set(bytes.subarray(tail));
  device.queue.writeBuffer(buffer, at + tail, lastWord);
}
