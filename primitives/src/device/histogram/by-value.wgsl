// Bytes are tallied by their value, and only the 256 values are put into bins.
fn first_slot(item: Item) -> u32 {
  return item[0] & 255u;
}

fn tally_item(item: Item, first: u32) {
  tally(first);
}

// Where many values share a few bins, their tallies meet here first. In the output they would queue at one line.
var<workgroup> merged: array<atomic<u32>, MERGED_BINS>;

fn settle(value: u32, amount: u32) {
  for (var which = 0u; which < BINS_OF_ITEM; which++) {
    let bin = bin_of(Item(value), which);
    if (bin < MERGED_BINS) {
      atomicAdd(&merged[bin], amount);
    } else if (bin < parameters.bins) {
      add_to_bin(bin, amount);
    }
  }
}

fn close_bins() {
  workgroupBarrier();
  for (var bin = thread; bin < min(MERGED_BINS, parameters.bins); bin += THREADS) {
    add_to_bin(bin, atomicLoad(&merged[bin]));
  }
}
