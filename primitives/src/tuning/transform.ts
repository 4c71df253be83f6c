// For large outputs, by whether a predicate guards the writes, and by the bytes of an item.
// benchmarks/tables writes the entries.
import type { Table } from './config.js';

export const hopperTransform: Table = {
  'plain 1': { bs: 256, ppt: 2 },
  'plain 2': { bs: 256, ppt: 1 },
  'plain 4': { bs: 256, ppt: 1 },
  'plain 8': { bs: 256, ppt: 1 },
  'plain 16': { bs: 256, ppt: 1 },
  'guarded 1': { bs: 256, ppt: 2 },
  'guarded 2': { bs: 256, ppt: 2 },
  'guarded 4': { bs: 256, ppt: 2 },
  'guarded 8': { bs: 256, ppt: 2 },
  'guarded 16': { bs: 256, ppt: 2 },
};
