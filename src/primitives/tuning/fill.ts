import type { Traits } from './traits.js';

export const usualFill = { alg: 1, tpb: 256, unrl: 1, ipt: 1, vsp2: 2 };

// Tuned on an H200 at 16 GiB, where larger workgroups were a third faster. Below 4 GiB they gain nothing.
const hopperBeyond4GiB = { alg: 1, tpb: 768, unrl: 3, ipt: 1, vsp2: 2 };

export function fillDefaults({ isHopper, mostThreads }: Traits, bytes: number): typeof usualFill {
  return bytes > 2 ** 32 && isHopper && mostThreads >= hopperBeyond4GiB.tpb ? hopperBeyond4GiB : usualFill;
}
