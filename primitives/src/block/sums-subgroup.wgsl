// The sums of `count` over the earlier lanes, and over the whole group.
fn scan_counts(count: u32) -> vec2u {
  var inclusive = count;
  if (BY_SHUFFLES) {
    for (var step = 0u; step < STEPS; step++) { // unrolled
      let earlier = subgroupShuffleUp(inclusive, 1u << step);
      inclusive += select(0u, earlier, lane >= (1u << step));
    }
  } else {
    inclusive = subgroupInclusiveAdd(count);
  }
  // NVIDIA's compiler has been seen to lose lanes in subgroupAdd.
  return vec2u(inclusive - count, subgroupShuffle(inclusive, LANES - 1u));
}
