// The second sweep of a scan by key.

fn finish_input(all: Value) {}

fn write_results(tile: u32, count: u32, all_heads: u32, heads_before: u32, before_group: Value) {
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    let heads = pack_heads[k];
    let items = values_of(tile, k, count);
    var results: array<Total, PACK>;
    var total = combine(before_group, in_group[k]).f1;
    if (HAS_INITIAL) {
      total = combine_items(first_total(), total);
    }
    if (ROLLS) {
      // In a tile with heads, most groups would have lanes that are near and lanes that are not, and take both ways.
      results = running_totals(total, bare(items), EXCLUSIVE, all_heads == 0u, heads, EXCLUSIVE || HAS_INITIAL, first_total());
    } else {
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
    }
    store_round(results, tile, k, count);
  }
}
