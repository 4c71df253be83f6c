// Items are tallied by their bins.
fn first_slot(item: Item) -> u32 {
  return bin_of(item, 0u);
}

fn tally_item(item: Item, first: u32) {
  for (var which = 0u; which < BINS_OF_ITEM; which++) { // unrolled
    if (which == 0u) {
      tally(first);
    } else {
      tally(bin_of(item, which));
    }
  }
}

fn settle(bin: u32, amount: u32) {
  if (bin < parameters.bins) {
    add_to_bin(bin, amount);
  }
}

fn close_bins() {}
