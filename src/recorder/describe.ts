// Turns a take into the lists of capture.json.
import { withoutQueries } from '../base/without-queries.js';
import type { CapturedObject, DataFile, DataRange, Reference, Step } from '../protocol/capture.js';
import type { Recorded } from '../protocol/recorder.js';
import { withoutComments } from '../wgsl/comments.js';
import { codeOf, modulesOf } from './creation.js';
import { type Command, Made, Resource } from './objects.js';
import { isKnownCommand } from './shapes.js';
import { Stored } from './store.js';
import type { Take } from './take.js';

type Described = Pick<Recorded, 'objects' | 'steps' | 'data' | 'canvas'> & { omitted: string[] };

const LONGEST_NAME = 60;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

const tidy = (label: string): string =>
  [...label.replace(/\.wgsl$/i, '').replace(/[^\p{L}\p{N}_-]+/gu, '-')]
    .slice(0, LONGEST_NAME)
    .join('')
    .replace(/^-+|-+$/g, '')
    .replace(WINDOWS_DEVICE, '$&-shader');

function entryPointsOf(code: string): string {
  const found = withoutComments(code).matchAll(/@\s*(?:compute|vertex|fragment)\b[^{]*?\bfn\s+([^\s(]+)/g);
  return Array.from(found, ([, name]) => name).join('-');
}

class Description {
  readonly objects: object[] = [];
  readonly omitted = new Set<string>();
  /** Each range names its file by an index, which is known once equal files have shown themselves by their hashes. */
  readonly ranges: [DataRange, DataFile][] = [];
  readonly #indices = new Map<Made, number>();
  readonly #shaders = new Map<string, { file: string; captured: unknown }>();
  readonly #names = new Set<string>();
  readonly #pipelineLabels = new Map<Made, string>();

  constructor(private readonly take: Take) {}

  plain(value: unknown): unknown {
    // Engines label what they load with its URL.
    if (typeof value === 'string') return withoutQueries(value);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.plain(item) ?? null);
    if (value instanceof Made) return this.refer(value);
    if (value instanceof Stored) {
      const range: DataRange = [0, value.offset, value.length];
      this.ranges.push([range, value.file]);
      return range;
    }
    const entries = Object.entries(value).map(([key, member]) => [
      key,
      this.plain(key === 'commands' && Array.isArray(member) ? this.#known(member) : member),
    ]);
    return Object.fromEntries(entries);
  }

  refer(made: Made): Reference {
    const index = this.#indices.get(made) ?? this.objects.push({ kind: made.kind, ...this.#partsOf(made) }) - 1;
    this.#indices.set(made, index);
    return { $: index };
  }

  #known(commands: readonly Command[]): Command[] {
    const unknown = commands.filter(([method]) => !isKnownCommand(method));
    for (const [method] of unknown) this.omitted.add(`The calls of ${method}, which is no part of standard WebGPU.`);
    return commands.filter(([method]) => isKnownCommand(method));
  }

  #partsOf(made: Made): object {
    // A program may label an object after making it.
    const label = withoutQueries(made.object.label);
    if (made.kind === 'shaderModule') return { ...(label && { label }), ...this.#shaderOf(made, label) };
    if (made.kind.endsWith('Pipeline') && 'descriptor' in made.parts && label)
      for (const module of modulesOf(made)) this.#pipelineLabels.set(module, label);
    const { contents = [], result } = (made instanceof Resource && this.take.resources.get(made)) || {};
    const all = { ...made.parts, ...(contents.length > 0 && { contents }), ...(result && { result }) };
    const parts = this.plain(all) as { descriptor?: { label?: string } };
    if (parts.descriptor && label) parts.descriptor.label = label;
    return parts;
  }

  /** Modules with the same text share a file, so that one edit reaches them all. */
  #shaderOf(module: Made, label: string): object {
    const code = codeOf(module);
    const known = this.#shaders.get(code);
    if (known) return known;
    const labels = [label, this.#pipelineLabels.get(module) ?? '', entryPointsOf(code)];
    const stem = labels.map(tidy).find(Boolean) ?? 'shader';
    let name = stem;
    for (let count = 2; this.#names.has(name.toLowerCase()); count++) name = `${stem}-${count}`;
    this.#names.add(name.toLowerCase());
    const captured = this.plain(this.take.written.put(new TextEncoder().encode(code), 'given'));
    const shader = { file: `shaders/${name}.wgsl`, captured };
    this.#shaders.set(code, shader);
    return shader;
  }
}

/** The largest canvas, as it was last drawn. */
function mainCanvas({ canvases }: Take): Resource | undefined {
  const areaOf = ({ asTexture }: Resource): number => (asTexture ? asTexture.width * asTexture.height : 0);
  return [...canvases].sort((a, b) => areaOf(a) - areaOf(b)).at(-1);
}

export async function describe(take: Take): Promise<Described> {
  const description = new Description(take);
  const steps = description.plain(take.steps) as Step[];
  const canvas = mainCanvas(take);
  await take.written.flush();
  const data: DataFile[] = [];
  const indices = new Map<string, number>();
  for (const [range, file] of description.ranges) {
    range[0] = indices.get(file.sha256) ?? data.push(file) - 1;
    indices.set(file.sha256, range[0]);
  }
  return {
    omitted: [...description.omitted, ...take.queries.omitted],
    ...(canvas && { canvas: description.refer(canvas) }),
    data,
    objects: description.objects as CapturedObject[],
    steps,
  };
}
