/**
 * On a device that has this property, a call waits for its best kernels and none stands in, so that what is timed does
 * not depend on when a compiler finishes. Every copy of the library knows the same key.
 */
export const BEST_KERNELS_ONLY = /* @__PURE__ */ Symbol.for('primbench.bestKernelsOnly');
