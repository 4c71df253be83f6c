// Subgroups of any size, through workgroup memory. They take their threads in a scrambled order, as WGSL allows.

const FUNCTIONS = `
var<workgroup> emulated_words: array<u32, THREADS>;
var<private> emulated_place: u32;

fn emulated_of_lane(lane: u32) -> u32 { return emulated_words[emulated_place / LANES * LANES + lane]; }

fn emulated_offer(value: u32) {
  workgroupBarrier();
  emulated_words[emulated_place] = value;
  workgroupBarrier();
}

fn emulatedShuffle(value: u32, source: u32) -> u32 {
  emulated_offer(value);
  return select(0xdeadbeefu, emulated_of_lane(source % LANES), source < LANES);
}

fn emulatedShuffleUp(value: u32, by: u32) -> u32 { return emulatedShuffle(value, emulated_place % LANES - by); }
fn emulatedBroadcastFirst(value: u32) -> u32 { return emulatedShuffle(value, 0u); }

fn emulatedInclusiveAdd(value: u32) -> u32 {
  emulated_offer(value);
  var sum = 0u;
  for (var other = 0u; other <= emulated_place % LANES; other++) { sum += emulated_of_lane(other); }
  return sum;
}

fn emulatedBallot(holds: bool) -> vec4u {
  emulated_offer(u32(holds));
  var bits = vec4u();
  for (var other = 0u; other < LANES; other++) { bits[other / 32u] |= emulated_of_lane(other) << (other % 32u); }
  return bits;
}`;

/** The library's shuffle of a value of any type. */
const SHUFFLE = /^fn (\w+)\(value: (\w+), source: u32\) -> \2 \{ var moved.*$/gm;
const shuffle = (_, name, type) => `var<workgroup> ${name}_places: array<${type}, THREADS>;
fn ${name}(value: ${type}, source: u32) -> ${type} {
  workgroupBarrier();
  ${name}_places[emulated_place] = value;
  workgroupBarrier();
  return ${name}_places[emulated_place / LANES * LANES + source];
}`;

// 37 shares no factor with the size of a workgroup, so each thread gets a place of its own.
const entry = (inOrder) => `local_invocation_index) emulated_thread: u32) {
  emulated_place = ${inOrder ? 'emulated_thread' : '(emulated_thread * 37u + 5u) % THREADS'};
  let index = emulated_place % LANES;`;

function emulated(code, inOrder) {
  if (!code.includes('enable subgroups;')) return code;
  const replaced = code
    .replace('enable subgroups;', '')
    .replace('subgroup_invocation_id) index: u32) {', entry(inOrder))
    .replace(SHUFFLE, shuffle)
    // These shuffles have barriers, so no group may skip them.
    .replace('return is_needed;', 'return true;')
    .replace(/\bsubgroup(?=[A-Z]\w+\()/g, 'emulated');
  return replaced + FUNCTIONS;
}

/** Makes a device look like Apple's, whose subgroups are full, with that many lanes. */
export function withEmulatedLanes(device, lanes, { inOrder = false } = {}) {
  const create = device.createShaderModule.bind(device);
  Object.defineProperties(device, {
    adapterInfo: { value: { vendor: 'apple', subgroupMinSize: lanes, subgroupMaxSize: lanes } },
    createShaderModule: {
      configurable: true,
      value: (shader) => create({ ...shader, code: emulated(shader.code, inOrder) }),
    },
  });
  return device;
}
