// Groups of threads without subgroups. groups-subgroup.wgsl describes the functions.

var<workgroup> lane_counts: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  lanes = LEAST_LANES;
  lane = index % lanes;
  group = index / lanes;
  thread = index;
  select_tile(workgroup.x);
}

fn mark_slot(slot: u32, keep: bool) {
  let place = mark_place(slot);
  if (keep && place.x < TILE / 32u) {
    atomicOr(&marks[place.x], 1u << place.y);
  }
}

fn scan_group(count: u32) -> vec2u {
  lane_counts[thread] = count;
  workgroupBarrier();
  var sums = vec2u();
  for (var other = 0u; other < LEAST_LANES; other++) {
    let theirs = lane_counts[group * lanes + other];
    sums += vec2u(select(0u, theirs, other < lane), theirs);
  }
  return sums;
}

fn neighbour(item: u32, last: Decider, behind: ptr<function, Decider>) -> Decider {
  return item_before(item);
}
