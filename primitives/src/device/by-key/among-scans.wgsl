// A scan has no use for what comes before a head. So a tile that has one is complete at once, and mostly the tile
// before this one says all.
var<workgroup> tile_before: State;

fn tell_total(tile: u32, total: Value) {
  post(tile, 0u, select(OWN, INCLUSIVE, total.f0 > 0u), total);
}

fn before_tile(tile: u32) -> Value {
  if (thread == 0u && tile > 0u) {
    tile_before = poll(tile - 1u, 0u, PATIENCE);
  }
  let nearest = workgroupUniformLoad(&tile_before);
  if (nearest.status != INCLUSIVE) {
    return total_before(tile);
  }
  return nearest.value;
}

fn tell_inclusive(tile: u32, before: Value, total: Value) {
  if (total.f0 == 0u) {
    post_inclusive(tile, before, total);
  }
}
