// Counts items into bins. A few workgroups share all tiles, since each ends by adding what it has tallied to the bins.
// An item goes into `bin_of(item, which)` for each `which` below BINS_OF_ITEM, unless that is `parameters.bins` or more.
alias Item = array<u32, ITEM_WORDS>;
const NO_BIN = 0xffffffffu;

fn count_pack(loaded: input_Loaded, pack: u32, real: u32) {
  let items = input_items(loaded, pack, real);
  // Searches for bins overlap only where no tally lies between them.
  var slots: array<u32, PACK>;
  for (var j = 0u; j < PACK; j++) { // unrolled
    slots[j] = first_slot(items[j]);
  }
  for (var j = 0u; j < PACK; j++) { // unrolled
    if ((real & (1u << j)) != 0u) {
      tally_item(items[j], slots[j]);
    }
  }
}

// The last tile comes first, since a tile that is not whole takes longer.
fn tile_in_turn(turn: u32, tiles: u32) -> u32 {
  return min(turn - 1u, tiles - 1u);
}

// Neighbouring workgroups have the slices of the same tiles, so that all but one find them in the cache.
fn work(workgroup: u32) {
  let slices = select(1u, parameters.slices, SLICED);
  let first = workgroup / slices;
  let end = parameters.lead + count_items();
  let tiles = (end + TILE - 1u) / TILE;
  // These arrive while the bins are prepared.
  load_tile(tile_in_turn(first, tiles));
  prepare_bins();
  open_tallies(workgroup % slices);
  for (var turn = first; turn < tiles; turn += parameters.sharers) {
    let tile = tile_in_turn(turn, tiles);
    if (is_whole(tile, end)) {
      if (turn != first) {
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
  workgroupBarrier();
  close_tallies();
  close_bins();
}
