// For sums. Lengths go by the bytes of a key, reduces by those of a key and its value, and scans by those of a value.
// benchmarks/tables writes the entries.
import type { Table } from './config.js';

export const hopperByKey: Table = {
  'lengths 1': { bs: 192, ppt: 2, ipp: 32, rpt: 12, lb: 64 },
  'lengths 2': { bs: 384, ppt: 2, ipp: 24, rpt: 9, lb: 64 },
  'lengths 4': { bs: 256, ppt: 2, ipp: 16, rpt: 7, lb: 64 },
  'lengths 8': { bs: 512, ppt: 4, ipp: 4, rpt: 4, lb: 64 },
  'lengths 16': { bs: 384, ppt: 3, ipp: 4, rpt: 3, lb: 64 },
  'reduce 2': { bs: 384, ppt: 1, ipp: 32, rpt: 7, lb: 64 },
  'reduce 3': { bs: 256, ppt: 2, ipp: 32, rpt: 7, lb: 64 },
  'reduce 4': { bs: 256, ppt: 2, ipp: 16, rpt: 7, lb: 128 },
  'reduce 5': { bs: 256, ppt: 2, ipp: 16, rpt: 7, lb: 128 },
  'reduce 6': { bs: 256, ppt: 2, ipp: 16, rpt: 6, lb: 64 },
  'reduce 8': { bs: 256, ppt: 2, ipp: 16, rpt: 6, lb: 64 },
  'reduce 9': { bs: 256, ppt: 3, ipp: 8, rpt: 5, lb: 64 },
  'reduce 10': { bs: 256, ppt: 3, ipp: 8, rpt: 4, lb: 64 },
  'reduce 12': { bs: 384, ppt: 2, ipp: 8, rpt: 3, lb: 64 },
  'reduce 16': { bs: 256, ppt: 2, ipp: 8, rpt: 3, lb: 32 },
  'reduce 17': { bs: 384, ppt: 3, ipp: 4, rpt: 3, lb: 64 },
  'reduce 18': { bs: 256, ppt: 2, ipp: 4, rpt: 2, lb: 64 },
  'reduce 20': { bs: 256, ppt: 3, ipp: 4, rpt: 3, lb: 64 },
  'reduce 24': { bs: 256, ppt: 2, ipp: 4, rpt: 2, lb: 64 },
  'reduce f64': { bs: 384, ppt: 1, ipp: 12, rpt: 3, lb: 32 },
  'scan 1': { bs: 128, ppt: 4, ipp: 16, lb: 16 },
  'scan 2': { bs: 128, ppt: 4, ipp: 8, lb: 16 },
  'scan 4': { bs: 128, ppt: 4, ipp: 4, lb: 32 },
  'scan 8': { bs: 256, ppt: 2, ipp: 4, lb: 8 },
  'scan 16': { bs: 128, ppt: 3, ipp: 2, lb: 16 },
  'scan f64': { bs: 256, ppt: 1, ipp: 8, lb: 32 },
};
