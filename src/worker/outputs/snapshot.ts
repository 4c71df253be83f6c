import type { DeviceWatch } from '../guards/device-watch.js';
import type { CallLog } from '../observe/call-log.js';
import type { Inspection } from '../row/row-scope.js';
import { isTexture, isWorkspace, type Storage, type Use, Uses } from './uses.js';

/** A row's buffers and textures after one call, each in the order in which they were made. */
export interface Snapshot {
  readonly all: readonly Use[];
  readonly outputs: readonly Use[];
  /** Whether the benchmark chose the outputs. */
  readonly areNamed: boolean;
}

function isOutOfReach(resource: Storage): boolean {
  if (isTexture(resource)) return resource.sampleCount > 1 || resource.format === 'stencil8';
  return (resource.usage & (GPUBufferUsage.MAP_READ | GPUBufferUsage.MAP_WRITE)) !== 0;
}

export async function snapshotOf(
  { ledger }: DeviceWatch,
  log: CallLog,
  held: Iterable<Storage | GPUQuerySet>,
  { named, destroyed, vectors }: Inspection,
): Promise<Snapshot> {
  const uses = await Uses.of(log, vectors);
  const isScratch = ({ resource, isReadBack }: Use): boolean =>
    isWorkspace(resource) || (destroyed.has(resource) && !isReadBack);
  const all = [...new Set([...held, ...uses.resources, ...named])]
    .filter((resource): resource is Storage => 'usage' in resource && !isOutOfReach(resource))
    .sort((a, b) => ledger.serialOf(a) - ledger.serialOf(b))
    .map((resource) => uses.get(resource))
    .filter((use) => named.has(use.resource) || !isScratch(use));
  const areNamed = named.size > 0;
  return { all, outputs: all.filter((use) => (areNamed ? named.has(use.resource) : use.writer)), areNamed };
}
