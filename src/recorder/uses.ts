// Which resources some commands use, and how.
import { withoutComments } from '../wgsl/comments.js';
import { codeOf, modulesOf } from './creation.js';
import { type Command, type Copy, descriptorOf, Made, Resource } from './objects.js';

/** To `replace` is to write all of it, so that what it held does not matter. */
export type Access = 'read' | 'write' | 'replace';
export type Use = readonly [resource: Resource, access: Access];

/** A resource, the texture of a view, or what a binding or one side of a copy names. */
function resourceIn(value: unknown): Resource | undefined {
  if (value instanceof Resource || !value) return value as Resource | undefined;
  const { buffer, texture } = (value instanceof Made ? value.parts : value) as Record<string, Resource | undefined>;
  return buffer ?? texture;
}

function use(value: unknown, access: Access): Use[] {
  const resource = resourceIn(value);
  return resource ? [[resource, access]] : [];
}

function remembered<T>(work: (object: Made) => T): (object: Made) => T {
  const known = new WeakMap<Made, T>();
  return (object) => {
    if (!known.has(object)) known.set(object, work(object));
    return known.get(object) as T;
  };
}

/** The group and binding of each variable that a module may write. One that is no plain number is NaN. */
const writableIn = remembered((module) =>
  withoutComments(codeOf(module))
    .split(/[;{}]/)
    .filter((declaration) => /\bvar\b/.test(declaration) && /@\s*binding/.test(declaration))
    // A type that is not named here may be an alias of a storage texture.
    .filter((declaration) => /\b(read_)?write\b/.test(declaration) || !/<|sampler|texture_/.test(declaration))
    .map((declaration) =>
      [/@\s*group\s*\(\s*(\d+)[iu]?\s*\)/, /@\s*binding\s*\(\s*(\d+)[iu]?\s*\)/].map((pattern) =>
        Number(pattern.exec(declaration)?.[1]),
      ),
    ),
);

function mayWrite(layout: Made, binding: number): boolean {
  if (layout.kind === 'bindGroupLayout') {
    const entry = descriptorOf<GPUBindGroupLayoutDescriptor>(layout).entries.find((it) => it.binding === binding);
    return entry?.storageTexture ? entry.storageTexture.access !== 'read-only' : entry?.buffer?.type === 'storage';
  }
  const { pipeline, group } = layout.parts as { pipeline: Made; group: number };
  const given = descriptorOf<GPUPipelineDescriptorBase>(pipeline).layout;
  if (given === 'auto') {
    const fits = (place: number[]): boolean =>
      [group, binding].every((n, at) => n === place[at] || Number.isNaN(place[at]));
    return modulesOf(pipeline).flatMap(writableIn).some(fits);
  }
  const named = descriptorOf<GPUPipelineLayoutDescriptor>(given).bindGroupLayouts[group];
  return !!named && mayWrite(named, binding);
}

const usesOfGroup = remembered((group) => {
  const { layout, entries } = descriptorOf<GPUBindGroupDescriptor>(group);
  return entries.flatMap(({ binding, resource }) => use(resource, mayWrite(layout, binding) ? 'write' : 'read'));
});

export const commandsOfBundle = (bundle: Made): Command[] => (bundle.parts as { commands: Command[] }).commands;

const usesOfBundle = remembered((bundle) => [...usesOf(commandsOfBundle(bundle))]);

function drawnTo(view: Made | undefined, isCleared: boolean): Use[] {
  const texture = resourceIn(view)?.asTexture;
  const isWhole = texture?.mipLevelCount === 1 && texture.depthOrArrayLayers === 1;
  return use(view, isCleared && isWhole ? 'replace' : 'write');
}

function attachmentsOf({ colorAttachments, depthStencilAttachment: depth }: Copy<GPURenderPassDescriptor>): Use[] {
  const colours = colorAttachments.flatMap((colour) =>
    colour ? [...drawnTo(colour.view, colour.loadOp === 'clear'), ...drawnTo(colour.resolveTarget, true)] : [],
  );
  if (!depth) return colours;
  const { view, depthLoadOp, stencilLoadOp, depthReadOnly, stencilReadOnly } = depth;
  const isKept = depthReadOnly || stencilReadOnly || depthLoadOp === 'load' || stencilLoadOp === 'load';
  return [...colours, ...(depthLoadOp || stencilLoadOp ? drawnTo(view, !isKept) : use(view, 'read'))];
}

/** Of a write of `size` bytes. */
export const accessOfWrite = (buffer: unknown, size: unknown): Access =>
  size === resourceIn(buffer)?.asBuffer?.size ? 'replace' : 'write';

function usesOfCommand([method, ...args]: Command): readonly Use[] {
  const [first, second, third, fourth, fifth] = args;
  switch (method) {
    case 'beginRenderPass':
      return attachmentsOf(first as Copy<GPURenderPassDescriptor>);
    case 'setBindGroup':
      return second instanceof Made ? usesOfGroup(second) : [];
    case 'executeBundles':
      return (first as Made[]).flatMap(usesOfBundle);
    case 'copyBufferToBuffer':
      return [...use(first, 'read'), ...use(third, accessOfWrite(third, fifth))];
    case 'copyBufferToTexture':
    case 'copyTextureToBuffer':
    case 'copyTextureToTexture':
      return [...use(first, 'read'), ...use(second, 'write')];
    case 'clearBuffer':
      return use(first, !second && third === undefined ? 'replace' : accessOfWrite(first, third));
    case 'resolveQuerySet':
      return use(fourth, 'write');
    default:
      return args.flatMap((arg) => (arg instanceof Resource ? use(arg, 'read') : []));
  }
}

/** A resource counts as replaced only if that is the first thing done to it. */
export function usesOf(commands: readonly Command[]): Map<Resource, Access> {
  const uses = new Map<Resource, Access>();
  for (const command of commands) {
    for (const [resource, access] of usesOfCommand(command)) {
      const earlier = uses.get(resource);
      if (!earlier) uses.set(resource, access);
      else if (earlier === 'read' && access !== 'read') uses.set(resource, 'write');
    }
  }
  return uses;
}
