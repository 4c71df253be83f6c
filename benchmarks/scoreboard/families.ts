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
  bounds: ['device_binary_search'],
  'adjacent difference': ['device_adjacent_difference'],
  merge: ['device_merge'],
  'merge sort': ['device_merge_sort'],
  'segmented sort': ['device_segmented_radix_sort_keys', 'device_segmented_radix_sort_pairs'],
  'top-k': ['topk'],
  'top-k of rows': ['topk'],
} as const satisfies Record<string, readonly string[]>;

export type Family = keyof typeof FAMILIES;

export const ALL_FAMILIES = Object.keys(FAMILIES) as Family[];

/** The first ten have a mean of their own, which the targets and the headline are about. */
export const MAIN_FAMILIES = ALL_FAMILIES.slice(0, 10);

/** The one family that neither CUB nor Thrust has. */
export const OF_TORCH: Family = 'top-k of rows';

export function familyOf({ algo, subalgo }: Meta): Family | undefined {
  if (algo === 'topk' && subalgo === 'rows') return OF_TORCH;
  return ALL_FAMILIES.find((name) => FAMILIES[name].some((own) => own === algo));
}

export function algorithmOf({ algo, subalgo, value_type, sorted_needles, inplace }: Meta): string {
  return `${algo} ${subalgo ?? (value_type === 'empty' ? 'keys' : '')} ${sorted_needles ?? inplace ?? ''}`;
}

/** Keys with few different digits, which a device without subgroups finds hardest to rank. */
export const isSortOfLowEntropy = ({ algo, entropy }: Meta): boolean =>
  algo === 'device_radix_sort' && Number(entropy) < 100;

/** The job that most users ask about. It has a target of its own, so the sample always has it. */
export function isSortOfWords({ algo, key_type, value_type, entropy }: Meta): boolean {
  return algo === 'device_radix_sort' && key_type === 'u32' && value_type === 'u32' && entropy === 100;
}
