// Items are tallied by their bins.
fn count_item(item: Item) {
  for (var which = 0u; which < BINS_OF_ITEM; which++) { // unrolled
    tally(bin_of(item, which));
  }
}

fn settle(bin: u32, amount: u32) {
  if (bin < parameters.bins) {
    add_to_bin(bin, amount);
  }
}

fn close_bins() {}
