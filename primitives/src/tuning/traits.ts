import { memoized } from '../elements/memoized.js';

/** How a kernel's threads form groups, whose lanes exchange values. */
interface Grouping {
  /** Subgroups of consecutive threads, full ones of any threads, full ones of a size that the kernel asks for, or none. */
  readonly kind: 'consecutive' | 'full' | 'requested' | 'portable';
  readonly lanes: number;
}

export interface Groups extends Grouping {
  readonly threads: number;
}

/** What the library needs to know of a device. Asking WebGPU again would cost microseconds a call. */
export interface Traits {
  readonly mostThreads: number;
  readonly mostWorkgroups: number;
  readonly mostWorkgroupBytes: number;
  readonly mostBindings: number;
  readonly mostImmediateBytes: number;
  /** The most threads, and words of one array, that a workgroup has unless a table or the user says otherwise. */
  readonly usualThreads: number;
  readonly usualWords: number;
  /** Whether its kernels may be compiled by FXC. WebGPU does not tell, but FXC has no subgroups. */
  readonly mayUseFxc: boolean;
  readonly hasSubgroups: boolean;
  /** The fastest grouping whose groups are sure to be full. */
  readonly grouping: Grouping;
  /** An H100 or an H200, for which there are tuned tables. */
  readonly isHopper: boolean;
  readonly isNvidia: boolean;
  readonly isSoftware: boolean;
  /** Whether one kernel for many lengths, which compiles quickly, is worth more than the fastest for one. */
  readonly anyLength?: boolean;
}

const PORTABLE: Grouping = { kind: 'portable', lanes: 32 };
/** Dawn refuses more subgroups of a requested size than the driver allows, and does not tell. None allows fewer. */
const MOST_REQUESTED_GROUPS = 32;

export function mostThreads(limits: GPUSupportedLimits): number {
  return Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);
}

/** WGSL promises neither full subgroups nor which threads share one, so each case rests on its maker's word. */
function groupingOf({ features, adapterInfo }: GPUDevice, isKnownSoftware: boolean): Grouping {
  const { vendor, isFallbackAdapter, subgroupMinSize: least = 4, subgroupMaxSize: most = 128 } = adapterInfo;
  // lavapipe can be set to claim more lanes than the 16 that it runs (LP_MAX_VECTOR_WIDTH in Mesa's lp_bld_type.h).
  if (!features.has('subgroups') || (isKnownSoftware && least > 16)) return PORTABLE;
  if (least === most) {
    // CUDA Programming Guide, "Hardware Multithreading": a warp has consecutive threads, and the first has thread 0.
    if (vendor === 'nvidia') return { kind: 'consecutive', lanes: least };
    // Metal Shading Language Specification, 4.4.1: only a workgroup that the size does not divide has a smaller
    // SIMD-group. The same holds in SwiftShader's ComputeProgram.cpp and lavapipe's lp_state_cs.c.
    if (vendor === 'apple' || (isFallbackAdapter && isKnownSoftware)) return { kind: 'full', lanes: least };
  }
  // WebGPU's proposals/subgroup-size-control.md: the subgroups of a kernel that asks for a size are full.
  if (!features.has('subgroup-size-control')) return PORTABLE;
  return { kind: 'requested', lanes: Math.max(least, Math.min(32, most)) };
}

type Runtime = Partial<Record<'navigator' | 'process' | 'Deno', { platform?: string }>>;

function measure(device: GPUDevice): Traits {
  const { limits, adapterInfo: info } = device;
  // Dawn has the card's name in `device`, Deno in `description`, and a stock browser tells only the architecture.
  const name = `${info.device} ${info.description} ${info.architecture}`;
  const isKnownSoftware = /llvmpipe|swiftshader/i.test(name);
  const { navigator, process, Deno } = globalThis as Runtime;
  const hasSubgroups = device.features.has('subgroups');
  const mayUseFxc = !hasSubgroups && /^win/i.test(process?.platform ?? navigator?.platform ?? '');
  // Deno's naga zeroes workgroup memory in one statement. FXC takes seconds for a thousand words, and minutes for three.
  const isSlowToCompile = mayUseFxc && Deno !== undefined;
  return {
    mostThreads: mostThreads(limits),
    mostWorkgroups: limits.maxComputeWorkgroupsPerDimension,
    mostWorkgroupBytes: limits.maxComputeWorkgroupStorageSize,
    mostBindings: limits.maxStorageBuffersPerShaderStage,
    mostImmediateBytes: limits.maxImmediateSize ?? 0,
    // Compatibility mode's default limit is 128.
    usualThreads: isSlowToCompile ? 64 : mostThreads(limits) < 256 ? 128 : 256,
    usualWords: isSlowToCompile ? 256 : Infinity,
    anyLength: isSlowToCompile,
    mayUseFxc,
    hasSubgroups,
    grouping: groupingOf(device, isKnownSoftware),
    isHopper: /\b(g?h[12]00|hopper)\b/i.test(name),
    isNvidia: /nvidia/i.test(`${info.vendor} ${name}`),
    // Deno calls a software driver hardware.
    isSoftware: info.isFallbackAdapter || isKnownSoftware,
  };
}

export const traitsOf = memoized(measure);

/** For kernels that must compile. A driver may refuse a requested size, for all kernels or for one with many registers. */
export const withoutRequests = memoized((device: GPUDevice): Traits => {
  const traits = traitsOf(device);
  return traits.grouping.kind === 'requested' ? { ...traits, grouping: PORTABLE } : traits;
});

export const forAnyLength = memoized((device: GPUDevice): Traits => ({ ...withoutRequests(device), anyLength: true }));

export const stopRequesting = (device: GPUDevice): void => void Object.assign(traitsOf(device), { grouping: PORTABLE });

/** The parameters that every algorithm with groups has. */
interface Workgroup {
  readonly bs: number;
  readonly subgroups: number;
}

export function groupsFor({ grouping }: Traits, { bs, subgroups }: Workgroup): Groups {
  const tooMany = grouping.kind === 'requested' && bs > MOST_REQUESTED_GROUPS * grouping.lanes;
  const { kind, lanes } = subgroups && !tooMany && bs % grouping.lanes === 0 ? grouping : PORTABLE;
  return { kind, lanes, threads: bs };
}

export function workgroupFlaw({ bs }: Workgroup): string | undefined {
  return bs > 0 && bs % PORTABLE.lanes === 0 ? undefined : `bs is a multiple of ${PORTABLE.lanes}`;
}

/** Why the device cannot run a workgroup that has `bytes` of memory, if it cannot. */
export function workgroupExcess(traits: Traits, { bs, subgroups }: Workgroup, bytes: number): string | undefined {
  if (subgroups && !traits.hasSubgroups) return 'the device has no subgroups';
  if (bs > traits.mostThreads) return `the device allows ${traits.mostThreads} threads`;
  const most = traits.mostWorkgroupBytes;
  return bytes > most ? `it needs ${bytes} bytes of workgroup memory, and the device has ${most}` : undefined;
}
