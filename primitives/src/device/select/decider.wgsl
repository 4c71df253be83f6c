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
