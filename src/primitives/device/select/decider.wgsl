// The decider is the array that says which items stay: the flags, the keys, or the items themselves.

// The items of the partition. No operator sees any beyond them.
var<private> item_count: u32;

fn item_at(item: u32) -> Decider {
  return single_items(single_load(item), item, u32(item < item_count))[0];
}

// For the very first item this is arbitrary: that one stays regardless.
fn item_before(item: u32) -> Decider {
  if (CONTINUES && item == 0u) {
    return carried_item();
  }
  return item_at(max(item, 1u) - 1u);
}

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
