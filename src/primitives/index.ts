/// <reference types="@webgpu/types" preserve="true" />
export * from '../elements/index.js';
export { DeviceVector } from './device-vector.js';
export { fill, fillN } from './fill/index.js';
export { fillTuning } from './fill/on-device.js';
export { HostVector } from './host-vector.js';
export { declareArray } from './in-kernel.js';
export {
  constantIterator,
  countingIterator,
  discardIterator,
  type ElementIterator,
  predicateIterator,
  retag,
  transformIterator,
  zipIterator,
} from './iterators.js';
export { type Equality, lessThan, type Mapping, nonZero, plus, type Predicate } from './operators.js';
export { selectTuning } from './select/tuning.js';
export { selectFlagged, selectFlaggedIf, selectIf, unique, uniqueByKey } from './select/index.js';
export { Workspace } from './select/workspace.js';
export type { System } from './systems.js';
export { transform } from './transform/index.js';
