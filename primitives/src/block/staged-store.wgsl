// Stores long packs through workgroup memory, so that neighbouring lanes write neighbouring words. The threads take TURNS.
const STAGED_THREADS = THREADS / TURNS;
var<workgroup> staged: array<Total, STAGED_THREADS * (PACK | 1u)>;

// The `k`-th UNIT of results that this thread stores in a turn.
fn store_staged(tile: u32, round: u32, turn: u32, k: u32, end: u32, whole: bool) {
  // With these bounds, Dawn sees that no index needs a check.
  let first = (min(k, STORES - 1u) * THREADS + min(thread, THREADS - 1u)) * UNIT;
  let owner = turn * STAGED_THREADS + first / PACK;
  let pack = tile * (THREADS * ROUNDS) + select((owner / LANES * ROUNDS + round) * LANES + owner % LANES, owner, ROUNDS == 1u);
  var items: array<Total, UNIT>;
  for (var j = 0u; j < UNIT; j++) { // unrolled
    items[j] = staged[first / PACK * (PACK | 1u) + first / UNIT % (PACK / UNIT) * UNIT + j];
  }
  var real = pb_low_bits(UNIT);
  if (!whole) {
    real &= real_in(pack, end) >> (first % PACK);
  }
  store_pack(items, pack * (PACK / UNIT) + first / UNIT % (PACK / UNIT), real);
}

fn store_round(results: array<Total, PACK>, tile: u32, round: u32, end: u32) {
  for (var turn = 0u; turn < TURNS; turn++) {
    if (round + turn > 0u) {
      workgroupBarrier();
    }
    if (thread / STAGED_THREADS == turn) {
      for (var j = 0u; j < PACK; j++) { // unrolled
        staged[thread % STAGED_THREADS * (PACK | 1u) + j] = results[j];
      }
    }
    workgroupBarrier();
    if (is_whole(tile, end)) {
      for (var k = 0u; k < STORES; k++) { // unrolled
        store_staged(tile, round, turn, k, end, true);
      }
    } else {
      for (var k = 0u; k < STORES; k++) {
        store_staged(tile, round, turn, k, end, false);
      }
    }
  }
}
