// Each pass has RADIX bins, for its digit of the rising order.
fn bin_of(key: Key, which: u32) -> u32 {
  let shift = FIRST_BIT + DIGIT_BITS * which;
  return which * RADIX + (bits_at(ordered(key), shift) & pb_low_bits(min(END_BIT - shift, DIGIT_BITS)));
}
