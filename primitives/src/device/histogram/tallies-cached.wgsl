// For more bins than a few slices hold. The first bin that asks for a slot of workgroup memory keeps it, and the others
// are counted straight in the output. A frequent bin mostly asks early, so items do not queue at one word there.

// The bin plus one, or 0. It is set once.
var<workgroup> owners: array<atomic<u32>, SLOTS>;
var<workgroup> tallies: array<atomic<u32>, SLOTS>;

fn open_tallies(slice: u32) {}

fn tally(bin: u32) {
  if (bin >= parameters.bins) {
    return;
  }
  let slot = ((bin * 0x9e3779b9u) >> 16u) % SLOTS;
  var owner = atomicLoad(&owners[slot]);
  if (owner == 0u) {
    let claim = atomicCompareExchangeWeak(&owners[slot], 0u, bin + 1u);
    owner = select(claim.old_value, bin + 1u, claim.exchanged);
  }
  if (owner == bin + 1u) {
    atomicAdd(&tallies[slot], 1u);
  } else {
    add_to_bin(bin, 1u);
  }
}

fn close_tallies() {
  for (var slot = thread; slot < SLOTS; slot += THREADS) {
    settle(atomicLoad(&owners[slot]) - 1u, atomicLoad(&tallies[slot]));
  }
}
