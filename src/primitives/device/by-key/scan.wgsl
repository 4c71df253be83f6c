// The second sweep of a scan by key.
fn write_results(tile: u32, count: u32, heads: u32, scanned: Totals) {
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    var results: array<Total, PACK>;
    var running = combine(scanned.before_group, in_group[k]);
    for (var j = 0u; j < PACK; j++) { // unrolled
      let item = tile_values[k][j];
      results[j] = running.f1;
      if (item.f0 > 0u) {
        results[j] = no_items();
      }
      running = combine(running, item);
      if (EXCLUSIVE) {
        results[j] = after_initial(results[j]);
      } else {
        results[j] = running.f1;
      }
    }
    let pack = pack_of(tile, k);
    store_pack(results, pack, real_in(pack, count));
  }
}
