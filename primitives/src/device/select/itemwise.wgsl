// A bit for each item of a pack that stays. Those of items that are not `real` are arbitrary.
fn kept_bits(loaded: decider_Loaded, pack: u32, real: u32, behind: ptr<function, Decider>) -> u32 {
  let items = decider_items(loaded, pack, real);
  var previous: Decider;
  if (COMPARES) {
    previous = neighbour(pack * DECIDER_PACK, items[DECIDER_PACK - 1u], behind);
  }
  var bits = 0u;
  for (var j = 0u; j < DECIDER_PACK; j++) { // unrolled
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
  return bits;
}
