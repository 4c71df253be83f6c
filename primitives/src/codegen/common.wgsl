// The four bytes that start `skip % 4` bytes into `low` and go on in `high`.
fn pb_funnel(low: u32, high: u32, skip: u32) -> u32 {
  let shift = (skip & 3u) * 8u;
  return (low >> shift) + high * (2u << (31u - shift));
}

// What `bits << shift` pushes out of the word.
fn pb_spill(bits: u32, shift: u32) -> u32 {
  return (bits >> 1u) >> (31u - (shift & 31u));
}

// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}

// The places of the lowest and the highest bit of a word that is not zero. Dawn spells WGSL's own out in some twenty
// instructions.
fn pb_lowest_bit(word: u32) -> u32 {
  return countOneBits((word - 1u) & ~word);
}

// Without the bit below the highest, no rounding reaches the next exponent.
fn pb_highest_bit(word: u32) -> u32 {
  return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u;
}
