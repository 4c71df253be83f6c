// A column of large items, each of UNITS units of up to 16 bytes. The workgroup lists the kept items, and then all of
// its threads copy their units side by side. Items that are not kept are not read.

// The kept items by rank. Entries past the last are zero, so loads beyond the end go to the tile's first item.
var<workgroup> column_items: array<u32, TILE>;
var<private> column_batch: array<column_Loaded, column_BATCH>;

// `first` and the units after it count within the tile's output.
fn column_get(tile: u32, first: u32) {
  for (var k = 0u; k < column_BATCH; k++) { // unrolled
    let unit = first + k * THREADS + thread;
    let item = tile * TILE + column_items[min(unit / column_UNITS, TILE - 1u)];
    column_batch[k] = column_load(item * column_UNITS + unit % column_UNITS);
  }
}

// The first batch is on its way during the look-back.
fn column_begin(tile: u32) {
  for (var item = thread; item < TILE; item += THREADS) {
    let place = rank_at(column_SIDE, place_of(item));
    if (place.kept) {
      column_items[place.before] = item;
    }
  }
  workgroupBarrier();
  column_get(tile, 0u);
}

fn column_finish(tile: u32, position: u32, kept: u32) {
  for (var first = 0u; first < kept * column_UNITS; first += column_BATCH * THREADS) {
    if (first > 0u) {
      column_get(tile, first);
    }
    for (var k = 0u; k < column_BATCH; k++) { // unrolled
      let unit = first + k * THREADS + thread;
      if (unit < kept * column_UNITS) {
        column_store(column_batch[k], position * column_UNITS + unit);
      }
    }
  }
}
