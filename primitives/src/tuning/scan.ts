// For sums, by the kind and the bytes of the items.
// benchmarks/tables writes the entries.
import type { Table } from './config.js';

export const hopperScan: Table = {
  'integer 1': { bs: 256, ipp: 16, ppt: 6, lb: 128, hold: 0 },
  'integer 2': { bs: 384, ipp: 8, ppt: 4, lb: 128 },
  'float 2': { bs: 256, ipp: 8, ppt: 6, lb: 128 },
  'integer 4': { bs: 256, ipp: 4, ppt: 8, lb: 64 },
  'float 4': { bs: 256, ipp: 4, ppt: 8, lb: 64 },
  'integer 8': { bs: 384, ipp: 2, ppt: 6, lb: 128 },
  'struct 8': { bs: 384, ipp: 2, ppt: 6, lb: 128 },
  'float 8': { bs: 192, ipp: 16, ppt: 1, lb: 64 },
  'integer 16': { bs: 384, ipp: 8, ppt: 1, lb: 64, stage: 1 },
  'medium float 4': { bs: 512, ipp: 32, ppt: 1, lb: 256, stage: 1 },
  'medium integer 1': { bs: 512, ipp: 32, ppt: 1, lb: 256, stage: 1 },
  'medium integer 2': { bs: 512, ipp: 32, ppt: 1, lb: 256, stage: 1 },
  'medium integer 4': { bs: 512, ipp: 32, ppt: 1, lb: 256, stage: 1 },
  'medium integer 8': { bs: 512, ipp: 16, ppt: 1, lb: 256, stage: 1 },
  'medium integer 16': { bs: 512, ipp: 8, ppt: 1, lb: 256, stage: 1 },
  'medium struct 8': { bs: 512, ipp: 16, ppt: 1, lb: 256, stage: 1 },
};
