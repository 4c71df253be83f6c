// For an input of more than some tens of MiB.
// benchmarks/tables writes the entries.
import type { Table } from './config.js';

export const hopperReduce: Table = {
  'in any order': { bs: 512, ppt: 2, wgs: 512 },
  f64: { bs: 512, ppt: 8, wgs: 256 },
};
