// Counts the luminances of a picture, first in each workgroup and then in all.

const BINS = 256u;

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, BINS>;

var<workgroup> own: array<atomic<u32>, BINS>;

@compute @workgroup_size(16, BINS / 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (all(id.xy < textureDimensions(picture))) {
    let luminance = dot(textureLoad(picture, id.xy, 0).rgb, vec3f(0.2126, 0.7152, 0.0722));
    atomicAdd(&own[min(u32(luminance * f32(BINS)), BINS - 1)], 1u);
  }
  workgroupBarrier();
  atomicAdd(&bins[thread], atomicLoad(&own[thread]));
}
