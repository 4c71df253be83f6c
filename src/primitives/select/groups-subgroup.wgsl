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
  // The mask changes nothing, but lets the compiler drop its checks on indices into workgroup memory.
  group = subgroup & (0xffffffffu >> countLeadingZeros((THREADS / LEAST_LANES - 1u) | 1u));
  thread = group * lanes + lane;
  select_tile(workgroup.x);
}

// Marks the kept items of a slot of single items.
fn mark_slot(slot: u32, keep: bool) {
  let ballot = subgroupBallot(keep);
  let place = mark_place(slot);
  if (lane % 32u == 0u && (!SPARSE || place.x < TILE / 32u)) {
    let bits = ballot[select(lane / 32u, 0u, MOST_LANES <= 32u)];
    if (LEAST_LANES >= 32u) {
      atomicStore(&marks[place.x], bits);
    } else {
      atomicOr(&marks[place.x], bits << place.y);
    }
  }
}

// The sums of `count` over the earlier lanes, and over the whole group.
fn scan_group(count: u32) -> vec2u {
  let inclusive = subgroupInclusiveAdd(count);
  // NVIDIA's compiler has been seen to lose lanes in subgroupAdd.
  return vec2u(inclusive - count, subgroupShuffle(inclusive, lanes - 1u));
}

// The item before `item`, which starts this lane's pack. `last` ends that pack. `behind` holds that answer for
// lane 0, whose neighbour is the last lane of the round before, and is updated for the next round.
fn neighbour(item: u32, last: Decider, behind: ptr<function, Decider>) -> Decider {
  // The choice comes after the shuffle: NVIDIA's compiler has broken subgroup operations on a value chosen by lane.
  let rotated = decider_shuffle(last, (lane + lanes - 1u) % lanes);
  var previous = rotated;
  if (lane == 0u) {
    previous = *behind;
  }
  *behind = rotated;
  return previous;
}
