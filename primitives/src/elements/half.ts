// A module of its own, so that a page without this type is spared the package behind it.
import { f16round, getFloat16, setFloat16 } from '@petamoriken/float16';
import { float, oneWordWgsl } from './floats.js';
import { narrow } from './narrow.js';
import { followed } from './user-wgsl/followed.js';

export const half = followed(
  narrow(
    float('half', 2, f16round, {
      wgsl: oneWordWgsl('half', 'u32', 5, 10),
      read: (view, at) => getFloat16(view, at, true),
      write: (view, at, value) => setFloat16(view, at, value, true),
    }),
  ),
);
