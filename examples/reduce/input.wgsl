struct Source {
  // The hash's argument for word 0.
  start: u32,
  is_float: u32,
}

@group(0) @binding(0) var<uniform> source: Source;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;

// The same as `hash` in input.ts.
fn hash(index: u32) -> u32 {
  var bits = (index ^ (index >> 16)) * 0x85ebca6b;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
  return bits ^ (bits >> 16);
}

// The padding gets values too, so that a kernel which adds it fails the check.
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < arrayLength(&words); index += groups.x * 256) {
    let bits = hash(source.start + index);
    words[index] = select(bits, bitcast<u32>(f32(bits >> 28) - 7.5), source.is_float == 1);
  }
}
