import { isHopper, mostThreads } from '../config.js';

export const usual = { alg: 1, tpb: 256, unrl: 1, ipt: 1, vsp2: 2 };

// Tuned on an H200 at 16 GiB, where larger workgroups were a third faster. Below 4 GiB they gain nothing.
const hopperBeyond4GiB = { ...usual, tpb: 768, unrl: 3 };

export function defaultsFor(device: GPUDevice, bytes: number): typeof usual {
  const applies = bytes > 2 ** 32 && isHopper(device) && mostThreads(device.limits) >= hopperBeyond4GiB.tpb;
  return applies ? hopperBeyond4GiB : usual;
}
