import type { Meta } from 'primbench';

/** Each counts once in the scoreboard, however many rows it has. */
export const FAMILIES = {
  select: ['device_select'],
  partition: ['device_partition'],
  scan: ['device_scan'],
  reduce: ['device_reduce'],
  'by key': ['device_run_length_encode', 'device_reduce_by_key', 'device_scan_by_key'],
  'segmented reduce': ['device_segmented_reduce'],
  histogram: ['device_histogram'],
  sort: ['device_radix_sort'],
  fill: ['fill'],
  transform: ['predicate_iterator'],
  'gather and scatter': ['device_gather', 'device_scatter'],
} as const satisfies Record<string, readonly string[]>;

export type Family = keyof typeof FAMILIES;

/** The family that is held against Thrust. It has a target of its own, and no part in the mean over the others. */
export const OF_THRUST: Family = 'gather and scatter';

/** The families of that mean. */
export const FAMILY_NAMES = (Object.keys(FAMILIES) as Family[]).filter((name) => name !== OF_THRUST);

export function familyOf({ algo }: Meta): Family | undefined {
  return [...FAMILY_NAMES, OF_THRUST].find((name) => FAMILIES[name].some((own) => own === algo));
}

export function algorithmOf({ algo, subalgo, value_type }: Meta): string {
  return `${algo} ${subalgo ?? (value_type === 'empty' ? 'keys' : '')}`;
}

/** The job that most users ask about. It has a target of its own, so the sample always has it. */
export function isSortOfWords({ algo, key_type, value_type, entropy }: Meta): boolean {
  return algo === 'device_radix_sort' && key_type === 'u32' && value_type === 'u32' && entropy === 100;
}
