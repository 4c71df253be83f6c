// For an input of more than 16 MiB, or 32 of f64.
// benchmarks/tables writes the entries.
import type { Table } from './config.js';

export const hopperReduce: Table = {
  'in any order': { bs: 512, ppt: 2, wgs: 512 },
  f64: { bs: 512, ppt: 8, wgs: 256 },
};
