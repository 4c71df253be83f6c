// Stores long packs through workgroup memory, so that neighbouring lanes write neighbouring words. The threads take TURNS.
const STAGED_THREADS = THREADS / TURNS;
var<workgroup> staged: array<Total, STAGED_THREADS * (PACK | 1u)>;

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
    for (var k = 0u; k < STORES; k++) { // unrolled
      let first = (k * THREADS + thread) * UNIT;
      let owner = turn * STAGED_THREADS + first / PACK;
      let pack = tile * (THREADS * ROUNDS) + (owner / LANES * ROUNDS + round) * LANES + owner % LANES;
      var items: array<Total, UNIT>;
      for (var j = 0u; j < UNIT; j++) { // unrolled
        items[j] = staged[first / PACK * (PACK | 1u) + first % PACK + j];
      }
      var real = pb_low_bits(UNIT);
      if (!is_whole(tile, end)) {
        real &= real_in(pack, end) >> (first % PACK);
      }
      store_pack(items, pack * (PACK / UNIT) + first % PACK / UNIT, real);
    }
  }
}
