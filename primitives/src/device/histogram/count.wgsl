// Counts items into bins that were cleared before, unless one workgroup is ALONE.
// A few workgroups share all tiles, since each ends by adding what it
// has tallied to the bins. An item goes into `bin_of(item, which)` for each `which` below BINS_OF_ITEM.
alias Item = array<u32, ITEM_WORDS>;
const NO_BIN = 0xffffffffu;

fn count_pack(loaded: input_Loaded, pack: u32, real: u32) {
  let items = input_items(loaded, pack, real);
  for (var j = 0u; j < PACK; j++) { // unrolled
    if ((real & (1u << j)) != 0u) {
      count_item(items[j]);
    }
  }
}

// Neighbouring workgroups have the slices of the same tiles, so that all but one find them in the cache.
fn work(workgroup: u32) {
  if (ALONE) {
    for (var bin = thread; bin < parameters.bins; bin += THREADS) {
      clear_bin(bin);
    }
  }
  let slices = select(1u, parameters.slices, SLICED);
  let first = workgroup / slices;
  // These arrive while the bins are prepared.
  load_tile(first);
  prepare_bins();
  open_tallies(workgroup % slices);
  let end = parameters.lead + count_items();
  for (var tile = first; tile * TILE < end; tile += parameters.sharers) {
    if (is_whole(tile, end)) {
      if (tile != first) {
        load_tile(tile);
      }
      for (var k = 0u; k < ROUNDS; k++) { // unrolled
        count_pack(tile_packs[k], pack_of(tile, k), 0xffffffffu);
      }
    } else {
      for (var k = 0u; k < ROUNDS; k++) {
        let pack = pack_of(tile, k);
        count_pack(input_load(pack), pack, real_in(pack, end));
      }
    }
  }
  if (ALONE) {
    storageBarrier();
  }
  workgroupBarrier();
  close_tallies();
  close_bins();
}
