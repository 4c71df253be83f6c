alias Item = u32;

fn add_to_total(sum: u32, tile: u32) {
  atomicAdd(&result[0], sum);
}
