// Measured winners for sums, on an H100 at 128 MiB. Lengths go by the bytes of a key, reduces by those of a key and its
// value, and scans by those of a value.
import type { Config } from './config.js';

export const hopperByKey: Readonly<Record<string, Config>> = {
  'lengths 1': { bs: 256, ppt: 2, ipp: 32, rpt: 12 },
  'lengths 2': { bs: 384, ppt: 2, ipp: 24, rpt: 9 },
  'lengths 4': { bs: 256, ppt: 2, ipp: 16, rpt: 7 },
  'lengths 8': { bs: 512, ppt: 4, ipp: 4, rpt: 4 },
  'lengths 16': { bs: 384, ppt: 3, ipp: 4, rpt: 3 },
  'reduce 2': { bs: 384, ppt: 1, ipp: 32, rpt: 7 },
  'reduce 3': { bs: 256, ppt: 1, ipp: 32, rpt: 7 },
  'reduce 4': { bs: 256, ppt: 2, ipp: 16, rpt: 6 },
  'reduce 5': { bs: 256, ppt: 2, ipp: 16, rpt: 6 },
  'reduce 6': { bs: 256, ppt: 2, ipp: 16, rpt: 6 },
  'reduce 8': { bs: 256, ppt: 2, ipp: 16, rpt: 6 },
  'reduce 9': { bs: 256, ppt: 3, ipp: 8, rpt: 5 },
  'reduce 10': { bs: 256, ppt: 3, ipp: 8, rpt: 5 },
  'reduce 12': { bs: 384, ppt: 2, ipp: 8, rpt: 3 },
  'reduce 16': { bs: 256, ppt: 2, ipp: 8, rpt: 3 },
  'reduce 17': { bs: 256, ppt: 3, ipp: 4, rpt: 3 },
  'reduce 18': { bs: 256, ppt: 2, ipp: 4, rpt: 2 },
  'reduce 20': { bs: 256, ppt: 3, ipp: 4, rpt: 3 },
  'reduce 24': { bs: 384, ppt: 2, ipp: 4, rpt: 2 },
  'reduce f64': { bs: 384, ppt: 1, ipp: 12, rpt: 3, lb: 32 },
  'scan 1': { bs: 128, ppt: 4, ipp: 16, lb: 16 },
  'scan 2': { bs: 128, ppt: 4, ipp: 8, lb: 16 },
  'scan 4': { bs: 128, ppt: 6, ipp: 4, lb: 16 },
  'scan 8': { bs: 256, ppt: 2, ipp: 4 },
  'scan 16': { bs: 128, ppt: 3, ipp: 2, lb: 16 },
  'scan f64': { bs: 256, ppt: 1, ipp: 8, lb: 32 },
};
