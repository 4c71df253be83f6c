// The sums of `count` over the earlier lanes, and over the whole group.
fn scan_counts(count: u32) -> vec2u {
  let inclusive = subgroupInclusiveAdd(count);
  // NVIDIA's compiler has been seen to lose lanes in subgroupAdd.
  return vec2u(inclusive - count, subgroupShuffle(inclusive, LANES - 1u));
}
