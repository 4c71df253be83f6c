// An array whose items pass through the stage, one window and one word at a time. They come out in the tile's order, so
// that each digit's run is written in one piece.

// This thread's items of the input, and those of its places in the present window.
var<private> column_items: array<array<u32, column_WORDS>, ITEMS>;
var<private> column_sorted: array<array<u32, column_WORDS>, ROUNDS>;

fn column_get(tile: u32) {
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    column_items[k] = column_load(tile * TILE + item_in_tile(k), item_in_tile(k) < in_tile);
  }
}

fn column_put(window: u32, word: u32) {
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    put_at(places[k], window, column_items[k][word]);
  }
}

// Word 0 must have been put. The last word stays on the stage.
fn column_exchange(window: u32) {
  for (var w = 0u; w < column_WORDS; w++) { // unrolled
    if (w > 0u) {
      column_put(window, w);
    }
    workgroupBarrier();
    for (var r = 0u; r < ROUNDS; r++) { // unrolled
      column_sorted[r][w] = atomicLoad(&stage[r * THREADS + thread]);
    }
  }
}
