// By the bytes of a key and of any value, as the passes move them. Measured winners on an H100, at 128 MiB of keys.
import type { Config } from './config.js';

export const hopperSort: Readonly<Record<string, Config>> = {
  '4': { bs: 384, ipt: 28, swt: 14, lb: 4 },
  '8': { bs: 512, ipt: 22, swt: 22, lb: 4 },
  '16': { bs: 256, ipt: 16, swt: 16, lb: 4 },
  '4 4': { bs: 512, ipt: 20, swt: 20, lb: 4 },
  '4 8': { bs: 256, ipt: 16, swt: 16, lb: 4 },
  '8 4': { bs: 256, ipt: 16, swt: 16, lb: 4 },
  '8 8': { bs: 512, ipt: 16, swt: 16, lb: 4 },
};
