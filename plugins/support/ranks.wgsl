// Reads what kept.wgsl made, from the bindings `masks` and `starts`.

fn is_kept(item: u32) -> bool {
  return ((masks[item / 32u] >> (item % 32u)) & 1u) != 0u;
}

// The number kept up to and with this item.
fn kept_through(item: u32) -> u32 {
  return starts[item / 32u] + countOneBits(masks[item / 32u] << (31u - item % 32u));
}

// The index of the item that is kept as number `rank`.
fn kept_item(rank: u32) -> u32 {
  var block = 0u;
  var end = arrayLength(&starts);
  while (end - block > 1u) {
    let middle = (block + end) / 2u;
    if (starts[middle] <= rank) {
      block = middle;
    } else {
      end = middle;
    }
  }
  var mask = masks[block];
  for (var passed = starts[block]; passed < rank; passed++) {
    mask &= mask - 1u;
  }
  return block * 32u + firstTrailingBit(mask);
}
