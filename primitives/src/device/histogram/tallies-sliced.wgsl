// Tallies in workgroup memory for one slice of SLOTS bins. Where there is room, lanes have copies of their own, in
// banks of their own.
var<workgroup> tallies: array<atomic<u32>, (SLOTS + u32(HAS_SPARE)) * COPIES>;
var<private> first_bin: u32;

fn open_tallies(slice: u32) {
  first_bin = select(0u, slice * SLOTS, SLICED);
}

fn tally(bin: u32) {
  if (BY_VALUE) {
    atomicAdd(&tallies[bin % SLOTS * COPIES + thread % COPIES], 1u);
  } else if (HAS_SPARE) {
    atomicAdd(&tallies[min(bin, SLOTS) * COPIES + thread % COPIES], 1u);
  } else if (bin - first_bin < SLOTS) {
    atomicAdd(&tallies[(bin - first_bin) * COPIES + thread % COPIES], 1u);
  }
}

fn close_tallies() {
  for (var slot = thread; slot < SLOTS; slot += THREADS) {
    var amount = 0u;
    for (var copy = 0u; copy < COPIES; copy++) {
      amount += atomicLoad(&tallies[slot * COPIES + (copy + thread) % COPIES]);
    }
    settle(first_bin + slot, amount);
  }
}
