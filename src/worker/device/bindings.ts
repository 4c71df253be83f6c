import { show } from '../../../primitives/src/support/show.js';
import { refuseMisspellings } from '../../api/members.js';
import type { Binding, Stream } from '../../api/stream.js';
import { Skip } from '../row/errors.js';

type Bindings = Parameters<Stream['dispatch']>[1];

/** The entries of each group that `dispatch` was given. */
export function groupsOf(device: GPUDevice, bindings: Bindings): GPUBindGroupEntry[][] {
  if (!Array.isArray(bindings))
    throw new TypeError(`dispatch takes its bindings as an array, such as [input, output], not ${show(bindings)}.`);
  const groups = (bindings.some(Array.isArray) ? bindings : [bindings]) as readonly (readonly Binding[] | null)[];
  return Array.from(groups, (group) => {
    if (group && !Array.isArray(group))
      throw new TypeError('With several groups, dispatch takes a list for each: [[a, b], [c]].');
    return (group ?? []).flatMap((given, binding) =>
      given === null || given === undefined ? [] : { binding, resource: resourceOf(device, given) },
    );
  });
}

function resourceOf(device: GPUDevice, given: NonNullable<Binding>): GPUBindingResource {
  if (typeof given !== 'object' || ArrayBuffer.isView(given) || given instanceof Promise) {
    throw new TypeError(
      `dispatch binds buffers, textures and samplers, not ${show(given)}. state.buffer(data) makes a buffer.`,
    );
  }
  if ('createView' in given) return given.createView();
  if (!('buffer' in given || 'mapAsync' in given)) return given;
  if ('buffer' in given) refuseMisspellings(given, ['buffer', 'offset', 'size'], "a buffer's binding");
  const range: GPUBufferBinding = 'buffer' in given ? given : { buffer: given };
  const { buffer, offset = 0, size = buffer.size - offset } = range;
  const limit = device.limits.maxStorageBufferBindingSize;
  if (size > limit) throw new Skip(`It binds ${size} bytes, and this adapter binds at most ${limit}.`);
  if (size === 0) throw new Skip('The size is below one item.');
  return range;
}
