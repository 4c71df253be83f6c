// The function of sums-subgroup.wgsl, without subgroups. There must be a barrier between two calls.

var<workgroup> lane_counts: array<u32, THREADS>;

fn scan_counts(count: u32) -> vec2u {
  lane_counts[thread] = count;
  workgroupBarrier();
  var sums = vec2u();
  if (group * LANES < COUNTING_THREADS) {
    for (var other = 0u; other < LANES; other++) {
      let theirs = lane_counts[group * LANES + other];
      sums += vec2u(select(0u, theirs, other < lane), theirs);
    }
  }
  return sums;
}
