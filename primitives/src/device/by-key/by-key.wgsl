// Totals within runs of equal keys, in one pass. A tile finds the first key of each run, its head, as `unique` does.
// Then it scans its values as pairs: f0 counts heads, and f1 totals the items since the last.

// A bit for each head of this thread's packs.
var<private> pack_heads: array<u32, ROUNDS>;
var<workgroup> heads_in_tile: u32;

fn find_heads(tile: u32, end: u32) {
  var keys: array<decider_Loaded, ROUNDS>;
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    keys[k] = decider_load(pack_of(tile, k));
  }
  var behind: Decider;
  if (lane == 0u) {
    behind = item_before(pack_of(tile, 0u) * PACK);
  }
  load_tile(tile);
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    let pack = pack_of(tile, k);
    let real = real_in(pack, end);
    pack_heads[k] = (kept_bits(keys[k], pack, real, &behind) | u32(KEEPS_FIRST && k == 0u && pack == 0u)) & real;
  }
}

// The total of some items of another, whole tile. Slow but small, since it seldom runs.
fn recompute(begin: u32, end: u32) -> Value {
  var total = identity();
  for (var item = begin; item < end; item++) {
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
  find_heads(tile, count);
  offer_tile(tile, count);
  open_states();
  workgroupBarrier();
  let total = scan_groups();
  if (thread == 0u) {
    tell_total(tile, total);
    heads_in_tile = total.f0;
  }

  var before = tell_all(before_tile(tile));
  var heads: u32;
  if (REDUCES) {
    heads = workgroupUniformLoad(&heads_in_tile);
  } else {
    heads = heads_in_tile;
  }
  if (thread == 0u) {
    tell_inclusive(tile, before, total);
  }
  close_states(tile);
  if (ADDS_CARRY) {
    before = combine(carry, before);
  }
  if (thread == 0u && tile == last_tile(count)) {
    let after = combine(before, total);
    finish_partition(after.f0);
    leave_run(after);
    finish_input(after);
  }
  if (!ONLY_TOTALS) {
    write_results(tile, count, heads, before.f0, combine(before, before_groups[group]));
  }
}
