import type { BatchSource } from '../timing/batch-source.js';

/** Resolves once the page is visible, with the number of times that it has been hidden. */
export type WhenVisible = () => Promise<number>;

/** A hidden page gets less of the GPU, or none. Each batch that it overlaps is repeated, and costs no noise timeout. */
export function whileVisible(source: BatchSource, whenVisible: WhenVisible): BatchSource {
  let lostMs = 0;
  const batch = async (calls: number): Promise<number[]> => {
    const asked = source.now();
    for (let before = await whenVisible(); ;) {
      const start = source.now();
      const times = await source.batch(calls);
      const after = await whenVisible();
      if (after !== before) {
        before = after;
        continue;
      }
      lostMs += start - asked;
      return times;
    }
  };
  return { ...source, batch, now: () => source.now() - lostMs };
}
