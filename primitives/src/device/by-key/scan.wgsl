// The second sweep of a scan by key.
fn write_results(tile: u32, count: u32, all_heads: u32, scanned: Totals) {
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    let heads = pack_heads[k];
    let items = values_of(tile, k, count);
    var results: store_pack_Results;
    var total = combine(scanned.before_group, in_group[k]).f1;
    if (HAS_INITIAL) {
      total = combine_items(first_total(), total);
    }
    for (var j = 0u; j < PACK; j++) { // unrolled
      if (EXCLUSIVE || HAS_INITIAL) {
        if ((heads & (1u << j)) != 0u) {
          total = first_total();
        }
        results[j] = total;
        total = combine_items(total, items[j].f1);
      } else {
        total = with_item(total, items[j].f1, heads, j);
      }
      if (!EXCLUSIVE) {
        results[j] = total;
      }
    }
    let pack = pack_of(tile, k);
    store_pack(results, pack, real_in(pack, count));
  }
}
