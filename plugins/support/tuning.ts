// The spaces that several plugins are tuned over.
import type { ElementType, Tuning } from 'primbench';

/** By one thread. Beyond it, registers spill. */
const MOST_BYTES_HELD = 288;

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

/** The same for the algorithms by key, whose threads hold `bytes` for each item. */
export function byKeyTuning(bytes: number, reduces: boolean): Tuning {
  return {
    ranges: {
      bs: [128, 192, 256, 384, 512],
      ipp: [2, 4, 8, 12, 16, 24, 32],
      ppt: [1, 2, 3, 4, 6],
      lb: [8, 32, 64, 128],
      ...(reduces && { rpt: [2, 3, 4, 5, 7, 9] }),
    },
    sharesSetUp: true,
    allow: ({ bs = 0, ipp = 0, ppt = 0 }, limits) => ipp * ppt * bytes <= MOST_BYTES_HELD && fitsThreads(bs, limits),
  };
}

/** The same for the merge and the merge sort. */
export const mergeTuning = (own: Record<string, number[]> = {}): Tuning => ({
  ranges: { bs: [64, 128, 192, 256], ipt: [3, 5, 7, 9, 11, 15, 19, 21, 27], wgs: [528, 1584, 2640, 65_535], ...own },
  sharesSetUp: true,
  allow: ({ bs = 0 }, limits) => fitsThreads(bs, limits),
});
