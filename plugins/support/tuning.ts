// The spaces that several plugins are tuned over.
import type { ElementType, Tuning } from 'primbench';
import { selectTuning } from 'primbench/primitives';

/** By one thread. Beyond it, registers spill. */
const MOST_BYTES_HELD = 256;

export const fitsThreads = (threads: number, limits?: GPUSupportedLimits): boolean =>
  !limits || threads <= Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);

/** The parameters that reduces and scans share, with the algorithm's `own`. */
export function tilingTuning({ size }: ElementType, own: Record<string, number[]>): Tuning {
  const packs = [16, 32, 64, 128].map((bytes) => bytes / size).filter((items) => items <= 32);
  return {
    ranges: { bs: [128, 256, 384, 512, 768, 1024], ipp: packs, ppt: [1, 2, 3, 4, 6, 8], ...own },
    sharesSetUp: true,
    allow: ({ bs = 0, ipp = 0, ppt = 0 }, limits) => ipp * ppt * size <= MOST_BYTES_HELD && fitsThreads(bs, limits),
  };
}

/** A select's parameters, the values in a pack, and for a reduce the totals that a thread gathers. */
export function byKeyTuning(key: ElementType, value: ElementType | undefined, reduces: boolean): Tuning {
  const select = selectTuning({ moved: value ? [key, value] : [key] });
  const { bs = [], ipt = [], wif = [] } = select.ranges as Record<string, readonly number[]>;
  const packs = value
    ? [16, 32, 64].map((bytes) => Math.ceil(bytes / value.size)).filter((items) => items <= 32)
    : [4, 8, 16, 32];
  const totalBytes = Math.max(4, value?.size ?? 0);
  return {
    ranges: { bs, ipt, ipp: packs, wif, lb: [8, 32, 128], ...(reduces && { tpt: [1, 2, 4, 8] }) },
    sharesSetUp: true,
    allow(params, limits) {
      const { bs: threads = 0, ipt: items = 0, ipp = 1, tpt = 0 } = params;
      const swt = 5 + (tpt * totalBytes) / 4;
      return items % ipp === 0 && threads * items <= 2 ** 15 && select.allow({ ...params, swt }, limits);
    },
  };
}
