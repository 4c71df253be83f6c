// Copies a run of texels into words. The code before this declares `load_source`.
struct Run { first: u32, channels: u32, width: u32, height: u32 }

@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<uniform> run: Run;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x * run.channels >= arrayLength(&words)) { return; }
  let index = run.first + id.x;
  let row = index / run.width;
  let texel = bitcast<vec4u>(load_source(vec3u(index % run.width, row % run.height, row / run.height)));
  for (var channel = 0u; channel < run.channels; channel++) {
    words[id.x * run.channels + channel] = texel[channel];
  }
}
