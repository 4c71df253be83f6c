import type { Rig } from './loop.js';

/** Resolves once the page is visible, with the number of times that it has been hidden. */
export type WhenVisible = () => Promise<number>;

/** A hidden page gets less of the GPU, or none. Each batch that it overlaps is repeated, and costs no noise timeout. */
export function whileVisible(rig: Rig, whenVisible: WhenVisible): Rig {
  let lostMs = 0;
  const batch = async (calls: number): Promise<number[]> => {
    const asked = rig.now();
    for (let before = await whenVisible(); ;) {
      const start = rig.now();
      const times = await rig.batch(calls);
      const after = await whenVisible();
      if (after !== before) {
        before = after;
        continue;
      }
      lostMs += start - asked;
      return times;
    }
  };
  return { ...rig, batch, now: () => rig.now() - lostMs };
}
