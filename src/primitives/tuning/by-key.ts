// Measured winners for sums, by the algorithm and the bytes of a key and of a value. H100, cold, 128 MiB.
import type { Config } from './config.js';

export const hopperByKey: Readonly<Record<string, Config>> = {};
