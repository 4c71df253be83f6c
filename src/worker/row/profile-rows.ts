import type { Profile } from '../timing/profile.js';
import type { LiveRow } from './live-row.js';

/** Profiles rows a call at a time, in turns, so that whatever the machine does meanwhile lands on all of them. */
export async function profileRows(rows: readonly LiveRow[]): Promise<Profile[]> {
  if (!rows.every(({ settings, instruments }) => settings.profile && instruments.timestamps)) return [];
  const sides = rows.map((row) => ({ row, profiler: row.startProfile() }));
  try {
    for (let order = sides; sides.some(({ profiler }) => profiler.wantsMore); order = order.toReversed())
      for (const { row, profiler } of order) await row.turn(() => profiler.call());
    const profiles: Profile[] = [];
    for (const { row, profiler } of sides) profiles.push(await row.turn(() => profiler.finish()));
    return profiles;
  } finally {
    for (const { profiler } of sides) profiler.destroy();
  }
}
