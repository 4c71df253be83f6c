// Groups of threads on a device with subgroups. groups-portable.wgsl has the same functions for any device.

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(subgroup_id) subgroup: u32,
  @builtin(subgroup_invocation_id) invocation: u32,
  @builtin(subgroup_size) size: u32,
) {
  lanes = select(size, LEAST_LANES, LEAST_LANES == MOST_LANES);
  lane = invocation & (lanes - 1u);
  group = subgroup;
  thread = group * lanes + lane;
  select_tile(workgroup.x);
}

// Marks `item` if it is kept. The lanes of a group pass consecutive items.
fn mark_one(item: u32, keep: bool) {
  let ballot = subgroupBallot(keep);
  if (lane % 32u == 0u) {
    let bits = ballot[select(lane / 32u, 0u, MOST_LANES <= 32u)];
    if (LEAST_LANES >= 32u) {
      atomicStore(&marks[item / 32u], bits);
    } else {
      atomicOr(&marks[item / 32u], bits << (item % 32u));
    }
  }
}

// The sums of `count` over the earlier lanes, and over the whole group.
fn scan_group(count: u32) -> vec2u {
  let inclusive = subgroupInclusiveAdd(count);
  // NVIDIA's compiler has been seen to lose lanes in subgroupAdd.
  return vec2u(inclusive - count, subgroupShuffle(inclusive, lanes - 1u));
}

// The item before `item`, which starts this lane's pack. `last` ends that pack, and `behind` ended the round before.
fn neighbour(item: u32, last: Decider, behind: Decider) -> Decider {
  return decider_shuffle(last, behind, lane == lanes - 1u, (lane + lanes - 1u) % lanes);
}
