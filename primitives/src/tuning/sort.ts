// By the bytes of a key and of any value, as the passes move them.
// benchmarks/tables writes the entries.
import type { Table } from './config.js';

export const hopperSort: Table = {
  '4': { bs: 256, ipt: 32, swt: 14, lb: 8 },
  '8': { bs: 256, ipt: 22, swt: 22, lb: 6 },
  '16': { bs: 256, ipt: 18, swt: 18, lb: 4 },
  '4 4': { bs: 448, ipt: 22, swt: 12, lb: 4 },
  '4 8': { bs: 512, ipt: 32, swt: 16, lb: 4 },
  '8 4': { bs: 256, ipt: 16, swt: 15, lb: 4 },
  '8 8': { bs: 768, ipt: 15, swt: 15, lb: 4 },
  '16 16': { bs: 512, ipt: 16, swt: 12, lb: 4 },
};
