// Below 4 GiB, nothing beats the usual parameters.
// benchmarks/tables writes the entries.
import type { Table } from './config.js';

export const hopperFill: Table = {
  'beyond 4 GiB': { alg: 1, tpb: 768, unrl: 3, ipt: 1, vsp2: 2 },
};
