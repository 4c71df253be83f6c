// A workgroup scans one tile. It totals its packs, lanes and groups, learns what comes before the tile, and only then
// goes through its items again, which have waited in registers.

var<private> tile_values: array<array<Value, PACK>, ROUNDS>;

fn values_of(tile: u32, round: u32, end: u32) -> array<Value, PACK> {
  return pack_values(tile_packs[round], pack_of(tile, round), end, is_whole(tile, end));
}

fn total_of(tile: u32, round: u32, end: u32) -> Value {
  tile_values[round] = values_of(tile, round, end);
  return pack_total(tile_values[round]);
}

fn scan_pack(items: array<Value, PACK>, before: Value) -> array<Value, PACK> {
  var results = items;
  if (ROLLS) {
    results = running_totals(before, items, EXCLUSIVE, true, 0u, false, before);
  } else {
    var running = before;
    for (var j = 0u; j < PACK; j++) { // unrolled
      if (EXCLUSIVE) {
        results[j] = running;
      }
      running = combine(running, items[j]);
      if (!EXCLUSIVE) {
        results[j] = running;
      }
    }
  }
  return results;
}

fn work(tile: u32) {
  let end = parameters.lead + count_uniformly(thread);
  if (LIMITED && max(tile * TILE, parameters.lead) >= end) {
    skip_tile(tile);
    return;
  }
  request_states(tile);
  load_tile(tile);
  offer_tile(tile, end);
  open_states();
  workgroupBarrier();
  let total = scan_groups();
  if (thread == 0u) {
    post_total(tile, total);
  }

  let in_dispatch = tell_all(before_tile(tile));
  if (thread == 0u) {
    post_inclusive(tile, in_dispatch, total);
  }
  close_states(tile);
  let before = from_start(in_dispatch);
  if (thread == 0u && (tile + 1u) * TILE >= end) {
    leave_carry(combine(before, total));
  }
  let before_group = combine(before, before_groups[group]);
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    if (!HOLDS_VALUES) {
      tile_values[k] = values_of(tile, k, end);
    }
    store_round(scan_pack(tile_values[k], combine(before_group, in_group[k])), tile, k, end);
  }
}
