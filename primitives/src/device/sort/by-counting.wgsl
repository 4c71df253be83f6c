// `end_of(bin)` counts the keys up to that bin.

// The bin that has a position, and its end.
fn bin_at(position: u32) -> vec2u {
  var bin = 0u;
  for (var level = 0u; level < LEVELS; level++) { // unrolled
    const step = 1u << (LEVELS - 1u - level);
    bin += select(0u, step, end_of(bin + step - 1u) <= position);
  }
  return vec2u(bin, end_of(bin));
}

// The bin that this thread met last. Its packs come in order.
var<private> present: vec2u;

fn bins_of(pack: u32, real: u32) -> array<u32, PACK> {
  let first = parameters.origin + pack * PACK;
  var bins: array<u32, PACK>;
  // Mostly one turn, and each takes at least one item off.
  for (var left = real & pb_low_bits(PACK); left != 0u; left &= (left - 1u) & ~pb_low_bits(present.y - first)) {
    let item = pb_lowest_bit(left);
    if (first + item >= present.y) {
      present = bin_at(first + item);
    }
    for (var j = 0u; j < PACK; j++) { // unrolled
      bins[j] = select(bins[j], present.x, j >= item);
    }
  }
  return bins;
}
