// Measured winners, by the bytes of a key and of any value. H100, cold, 128 MiB of keys.
import type { Config } from './config.js';

export const hopperSort: Readonly<Record<string, Config>> = {};
