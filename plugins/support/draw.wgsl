fn scramble(value: u32) -> u32 {
  var x = (value ^ (value >> 16u)) * 0x85ebca6bu;
  x = (x ^ (x >> 13u)) * 0xc2b2ae35u;
  return x ^ (x >> 16u);
}

// An order has the items in a row that share a draw, and what each item adds where the draws rise instead.
const RANDOM = vec2u(1u, 0u);

// It depends on its arguments alone, so it is the same on every adapter. benchmarks/cub/inputs.cuh makes the same.
fn word_at(index: u32, salt: u32, order: vec2u) -> u32 {
  return select(scramble(scramble(index / order.x) ^ salt), index * order.y, order.y > 0u);
}

// 24 bits.
fn draw(index: u32, salt: u32, order: vec2u) -> u32 {
  return word_at(index, salt, order) >> 8u;
}

fn thread_number(workgroup: vec3u, grid: vec3u, thread: u32) -> u32 {
  return (workgroup.y * grid.x + workgroup.x) * 256u + thread;
}

// A random one of `rows`, a power of two. Items whose other draw is not below `threshold` take row 0.
fn random_row(index: u32, salt: u32, rows: u32, threshold: u32, order: vec2u) -> u32 {
  if (threshold < (1u << 24u) && draw(index, ~salt, RANDOM) >= threshold) {
    return 0u;
  }
  return draw(index, salt, order) / ((1u << 24u) / rows);
}
