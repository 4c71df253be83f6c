// Draws both pictures, and then the pixels that differ in red on a pale copy. It follows colours.wgsl.
@group(0) @binding(0) var<storage, read_write> pixels: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = (job.size.xy + job.shrink - 1u) / job.shrink;
  if (any(id.xy >= size)) { return; }
  // A pixel that differs stands for its whole block, so that shrinking hides none.
  var at = vec3u(id.xy * job.shrink, job.layer);
  var differs = false;
  for (var within = 0u; within < job.shrink * job.shrink && !differs; within++) {
    let place = min(id.xy * job.shrink + vec2u(within % job.shrink, within / job.shrink), job.size.xy - 1u);
    at = vec3u(place, job.layer);
    differs = is_visible(our_colour(at), their_colour(at));
  }
  let pale = 0.75 + 0.25 * saturate(dot(our_colour(at).rgb, vec3f(0.3, 0.59, 0.11)));
  let index = id.x + size.x * id.y;
  pixels[index] = pack4x8unorm(our_colour(at));
  pixels[index + size.x * size.y] = pack4x8unorm(their_colour(at));
  pixels[index + 2u * size.x * size.y] = pack4x8unorm(select(vec4f(pale, pale, pale, 1), vec4f(1, 0, 0, 1), differs));
}
