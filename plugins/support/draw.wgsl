fn scramble(value: u32) -> u32 {
  var x = (value ^ (value >> 16u)) * 0x85ebca6bu;
  x = (x ^ (x >> 13u)) * 0xc2b2ae35u;
  return x ^ (x >> 16u);
}

// 24 random bits that depend on the index and the salt alone, so they are the same on every adapter.
fn draw(index: u32, salt: u32) -> u32 {
  return scramble(scramble(index) ^ salt) >> 8u;
}

fn thread_number(workgroup: vec3u, grid: vec3u, thread: u32) -> u32 {
  return (workgroup.y * grid.x + workgroup.x) * 256u + thread;
}

// A random one of `rows`, a power of two. Items whose other draw is not below `threshold` take row 0.
fn random_row(index: u32, salt: u32, rows: u32, threshold: u32) -> u32 {
  if (threshold < (1u << 24u) && draw(index, ~salt) >= threshold) {
    return 0u;
  }
  return draw(index, salt) / ((1u << 24u) / rows);
}
