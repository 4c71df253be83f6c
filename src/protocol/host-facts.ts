import { GiB } from '../base/units.js';
import { type DeviceRequest, FULL_DEVICE } from './device-request.js';
import { compilerOf, isPhone, runtimeOf, type RuntimeRecord } from './user-agent.js';

/** What a result says of the program that measures, and of the host under it. */
export interface HostFacts {
  readonly name: string;
  readonly memoryBytes: number;
  readonly isPhone?: boolean;
  readonly runtime: RuntimeRecord;
  readonly webgpuVersion: string;
  /** What compiles WGSL. */
  readonly compiler: string;
  readonly device: DeviceRequest;
}

/** What a browser's `navigator` tells of its host. */
export interface Browser {
  readonly userAgent?: string;
  /** In GiB, roughly. Only Chrome has it. */
  readonly deviceMemory?: number;
}

/** Where its memory is not told, it is taken to be a modest laptop's or phone's. */
export function browserHost({ userAgent = '', deviceMemory }: Browser): HostFacts {
  const runtime = runtimeOf(userAgent);
  return {
    name: '',
    runtime,
    webgpuVersion: runtime.version,
    compiler: compilerOf(runtime),
    device: FULL_DEVICE,
    isPhone: isPhone(userAgent),
    memoryBytes: (deviceMemory ?? (isPhone(userAgent) ? 4 : 8)) * GiB,
  };
}
