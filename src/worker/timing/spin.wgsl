// One thread, and each round needs the one before, so the time depends on nothing but the shader clock.

@group(0) @binding(0) var<storage, read_write> word: u32;
@group(0) @binding(1) var<uniform> rounds: u32;

@compute @workgroup_size(1)
fn main() {
  var value = word;
  for (var round = 0u; round < rounds; round++) {
    value = value * value + round;
  }
  word = value;
}
