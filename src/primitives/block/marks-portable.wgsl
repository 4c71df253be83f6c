// The functions of marks-subgroup.wgsl, without subgroups.

var<workgroup> lane_counts: array<u32, THREADS>;

fn mark_slot(slot: u32, keep: bool) {
  let place = mark_place(slot);
  if (keep && place.x < TILE / 32u) {
    atomicOr(&marks[place.x], 1u << place.y);
  }
}

fn scan_counts(count: u32) -> vec2u {
  lane_counts[thread] = count;
  workgroupBarrier();
  var sums = vec2u();
  for (var other = 0u; other < LANES; other++) {
    let theirs = lane_counts[group * LANES + other];
    sums += vec2u(select(0u, theirs, other < lane), theirs);
  }
  return sums;
}
