// A permutation of all indices. `shuffle` has a number of blocks, their length and a salt: the blocks change places,
// and what follows them stays. benchmarks/cub/gather.cu makes the same.
fn shuffled(index: u32, shuffle: vec3u) -> u32 {
  var block = index / shuffle.y;
  if (block >= shuffle.x) {
    return index;
  }
  let spare_bits = countLeadingZeros((shuffle.x - 1u) | 1u);
  // Each round permutes the numbers of so many bits. Going on until one is in range permutes those.
  loop {
    for (var round = 0u; round < 3u; round++) {
      block = ((block + shuffle.z) * 0x9e3779b1u) & (0xffffffffu >> spare_bits);
      block ^= block >> ((33u - spare_bits) / 2u);
    }
    if (block < shuffle.x) {
      break;
    }
  }
  return block * shuffle.y + index % shuffle.y;
}
