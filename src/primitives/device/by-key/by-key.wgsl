// Totals within runs of equal keys, in one pass. A tile marks the first key of each run, its head, as `unique` does.
// Then it scans its values as pairs: f0 counts heads, and f1 totals the items since the last.

// Of the items before a tile, before this thread's group, and up to the tile's end.
struct Totals {
  before: Value,
  before_group: Value,
  after: Value,
}

fn post_count(tile: u32, heads: u32) {}

fn values_of(tile: u32, round: u32, end: u32) -> array<Value, PACK> {
  let pack = pack_of(tile, round);
  let item = pack * PACK - tile * TILE;
  let heads = ((atomicLoad(&marks[item / 32u]) >> (item % 32u)) | u32(KEEPS_FIRST && pack == 0u)) & real_in(pack, end);
  var values = pack_values(tile_packs[round], pack, end, is_whole(tile, end));
  for (var j = 0u; j < PACK; j++) { // unrolled
    values[j].f0 = (heads >> j) & 1u;
  }
  return values;
}

// This thread's share of another, whole tile. Slow but small, since it seldom runs.
fn recompute(tile: u32) -> Value {
  let first = tile * TILE + thread * (ROUNDS * PACK);
  var total = identity();
  for (var item = first; item < first + ROUNDS * PACK; item++) {
    let is_head = keeps(true, item_before(item), item_at(item)) | (KEEPS_FIRST && item == 0u);
    total = combine(total, Value(u32(is_head), value_at(item)));
  }
  return total;
}

fn work(tile: u32) {
  let carry = carried_run();
  let opened = open_tile(tile, carry.f0);
  if (!opened.has_work) {
    if (ONLY_TOTALS && thread == 0u) {
      tell_total(tile, identity());
    }
    return;
  }
  let count = opened.count;
  load_tile(tile);
  mark(tile);
  workgroupBarrier();
  offer_tile(tile, count);
  open_states();
  var heads = 0u;
  if (REDUCES) {
    heads = rank(tile, count - tile * TILE, KEEPS_FIRST && tile == 0u);
  } else {
    workgroupBarrier();
  }
  let groups = take_group_scan();
  if (thread == 0u) {
    tell_total(tile, groups.total);
  }
  if (!ONLY_TOTALS) {
    columns_begin(tile);
  }

  let before = before_tile(tile, carry, groups.total);
  let after = combine(before, groups.total);
  if (thread == 0u && tile == last_tile(count)) {
    finish_partition(after.f0);
    leave_run(after);
  }
  if (!ONLY_TOTALS) {
    columns_finish(tile, count, before.f0, heads);
    write_results(tile, count, heads, Totals(before, combine(before, groups.before), after));
  }
}
