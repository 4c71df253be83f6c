// A search takes the items for 2^bits, of which those past the end repeat the last. It walks a tree of samples that is
// numbered as a heap: 2^depth + i stands for the i-th of 2^depth equal blocks of the items.
// - In the TOP first depths, a number's sample is the last item of its block's first half.
// - Then the index has every NODE-th depth, down to `sample_bits`. There a number's sample is its block's last item, so
//   that one load gives the samples of the 2^NODE blocks within the block above.

fn item_at(index: u32, count: u32) -> Item {
  return items_at(min(index, count - 1u), 1u)[0];
}

fn sample_of(number: u32, count: u32) -> Item {
  let depth = pb_highest_bit(number);
  let size = 1u << (parameters.bits - depth);
  return item_at((number - (1u << depth)) * size + (size >> u32(depth < TOP)) - 1u, count);
}
