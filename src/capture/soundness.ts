// What the schema cannot say: that references, ranges and passes fit together. WebGPU checks the rest as it replays.
import {
  type Capture,
  type CapturedObject,
  type CapturedTexture,
  type Command,
  type DataRange,
  type Descriptor,
  isReference,
  type Reference,
  type Step,
} from '../protocol/capture.js';
import { LIMITS } from './limits.js';
import { type Encoder, KINDS_BY_KEY, SIGNATURES } from './signatures.js';

/** Its message starts with a JSON path, to which each enclosing list adds. */
class Flaw extends Error {}

function flaw(path: string, problem: string): never {
  throw new Flaw(`${path} ${problem}`);
}

function each<T>(name: string, list: readonly T[], check: (item: T) => void): void {
  let at = 0;
  try {
    for (; at < list.length; at++) check(list[at] as T);
  } catch (error) {
    throw error instanceof Flaw ? new Flaw(`.${name}[${at}]${error.message}`) : error;
  }
}

function fits(value: unknown, type: string): boolean {
  if (type === 'number') return typeof value === 'number';
  if (type === 'list') return Array.isArray(value);
  if (type === 'bundles') return Array.isArray(value) && value.every(isReference);
  return type === 'object' ? value instanceof Object && !Array.isArray(value) : isReference(value);
}

const isRecord = (value: unknown): value is Descriptor => fits(value, 'object');

/** The replayer itself follows these keys of a descriptor, before WebGPU can refuse them. */
function requireShape(object: CapturedObject): void {
  if (object.kind !== 'bindGroup' && object.kind !== 'bindGroupLayout') return;
  const { layout, entries } = object.descriptor;
  if (!Array.isArray(entries)) flaw('.descriptor.entries', 'is missing');
  if (object.kind === 'bindGroup' && !isReference(layout)) flaw('.descriptor.layout', 'is missing');
  each('descriptor.entries', entries, (entry: unknown) => {
    if (!isRecord(entry)) flaw('', 'must be object');
    const { resource } = entry;
    if (object.kind === 'bindGroup' && !isReference(resource) && !isReference(Object(resource).buffer))
      flaw('.resource', 'is missing');
  });
}

class Checker {
  /** Only so many objects may be referred to from here. */
  #known = 0;
  #commands = 0;

  constructor(private readonly capture: Capture) {}

  run(): void {
    const { objects, steps, canvas } = this.capture;
    each('objects', objects, (object) => (this.#object(object), this.#known++));
    each('steps', steps, (step) => this.#step(step));
    this.#references(canvas, 'canvas');
  }

  #references(value: unknown, key: string): void {
    if (typeof value !== 'object' || value === null) return;
    if (Array.isArray(value)) return value.forEach((item) => this.#references(item, key));
    if (!isReference(value)) return Object.entries(value).forEach(([name, item]) => this.#references(item, name));
    const [{ $: index }, kinds] = [value, KINDS_BY_KEY.get(key)];
    const kind = Number.isInteger(index) && index < this.#known && this.capture.objects[index]?.kind;
    if (!kind) flaw('', `refers to the object ${JSON.stringify(index)}, which does not stand before it`);
    if (!kinds?.includes(kind)) flaw('', `has the ${kind} ${index} where ${kinds ? `a ${key}` : 'no object'} belongs`);
  }

  /** Gives its length. */
  #range([file, offset, length]: DataRange): number {
    const size = this.capture.data[file]?.size ?? flaw('', `names the file ${file}, which .data lacks`);
    return offset + length <= size ? length : flaw('', `reaches past the end of the file .data[${file}]`);
  }

  #object(object: CapturedObject): void {
    if (object.kind === 'shaderModule') this.#range(object.captured);
    else if (object.kind === 'texture') this.#texture(object);
    else if (object.kind === 'renderBundle') this.#commandsIn('render bundle', object.commands);
    else if (object.kind !== 'buffer') {
      this.#references(object, '');
      requireShape(object);
    } else {
      for (const list of ['contents', 'result'] as const) {
        each(list, object[list] ?? [], ({ offset, data }) => {
          const length = this.#range(data);
          if (offset % 4 || length % 4) flaw('', 'must have an offset and a length that are multiples of 4');
          if (offset + length > object.descriptor.size) flaw('', 'reaches past the end of its buffer');
        });
      }
    }
  }

  #texture(texture: CapturedTexture): void {
    const { format, sampleCount = 1 } = texture.descriptor;
    const hasAspects = /^(depth|stencil)/.test(format);
    for (const list of ['contents', 'result'] as const) {
      each(list, texture[list] ?? [], ({ aspect, size: [width, height, layers], bytesPerRow, data }) => {
        const length = this.#range(data);
        if (hasAspects !== (aspect !== undefined)) flaw('.aspect', 'is for depth and stencil formats, which need it');
        if (length % (bytesPerRow * layers)) flaw('.data', 'must hold whole rows, and as many for each layer');
        const rowBytes = width * (hasAspects ? 4 : 16);
        if ((hasAspects || sampleCount > 1) && (bytesPerRow % 4 || bytesPerRow < rowBytes))
          flaw('.bytesPerRow', `must be a multiple of 4, and at least ${rowBytes}`);
        if ((hasAspects || sampleCount > 1) && length !== bytesPerRow * height * layers)
          flaw('.data', `must hold ${height * layers} rows`);
      });
    }
  }

  #step(step: Step): void {
    if (step.kind === 'submit') return this.#commandsIn('command encoder', step.commands);
    this.#references(step, '');
    const length = this.#range(step.data);
    if (step.kind === 'writeBuffer' && length % 4) flaw('.data', 'must have a length that is a multiple of 4');
  }

  #commandsIn(outermost: Encoder, commands: readonly Command[]): void {
    let encoder = outermost;
    each('commands', commands, (command) => {
      const method = command[0] as string;
      const [places, ...parameters] = SIGNATURES[method] as (typeof SIGNATURES)[string];
      if (!places.includes(encoder)) flaw('', `is ${method}, which a ${encoder} does not have`);
      for (let at = 1; at < Math.max(command.length, parameters.length + 1); at++) {
        const [value, parameter = 'any?'] = [command[at], parameters[at - 1]];
        const type = parameter.endsWith('?') ? parameter.slice(0, -1) : parameter;
        if (type !== parameter && (value === undefined || value === null)) continue;
        if (type !== 'any' && !fits(value, type)) flaw(`[${at}]`, `is not the ${type} that ${method} takes`);
        this.#references(value, type);
      }
      this.#count(method === 'executeBundles' ? (command[1] as Reference[]) : []);
      if (method === 'end') encoder = outermost;
      else if (method.endsWith('Pass')) encoder = method === 'beginComputePass' ? 'compute pass' : 'render pass';
    });
    if (encoder !== outermost) flaw('.commands', `ends within a ${encoder}`);
  }

  #count(bundles: readonly Reference[]): void {
    this.#commands++;
    for (const { $ } of bundles) this.#commands += (this.capture.objects[$] as { commands: Command[] }).commands.length;
    if (this.#commands > LIMITS.commands) flaw('', `passes the limit of ${LIMITS.commands} commands`);
  }
}

/** The first flaw of a capture that keeps to its schema, with its JSON path. */
export function flawOf(capture: Capture): string | undefined {
  try {
    return void new Checker(capture).run();
  } catch (error) {
    if (error instanceof Flaw) return error.message.trim();
    throw error;
  }
}
