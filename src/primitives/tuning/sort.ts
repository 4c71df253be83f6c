// By the bytes of a key and of any value. From a coarse search on an H100, at 128 MiB of keys.
import type { Config } from './config.js';

const shape = (bs: number, ipt: number, swt = ipt): Config => ({ bs, ipt, swt });

export const hopperSort: Readonly<Record<string, Config>> = {
  '1': shape(256, 26, 13),
  '2': shape(256, 32, 16),
  '4': shape(256, 26, 13),
  '8': shape(512, 22),
  '16': shape(256, 16),
  '1 1': shape(256, 21),
  '2 2': shape(256, 21),
  '4 4': shape(256, 16),
  '4 8': shape(256, 16),
  '8 4': shape(256, 16),
  '8 8': shape(512, 16),
};
