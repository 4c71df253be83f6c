/**
 * In an encoder that has this property, each step of a call gets a pass with the step's name, for a profile to list.
 * Elsewhere steps share a pass, since each one costs the CPU microseconds.
 */
export const NAMED_STEPS = /* @__PURE__ */ Symbol.for('primbench.namedSteps');
