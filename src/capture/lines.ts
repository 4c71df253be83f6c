import type { CapturedObject, CapturedPlain, CaptureFile, Reference, ShaderText } from '../protocol/capture.js';
import type { CaptureRecording } from '../protocol/recording.js';
import { constantsOf } from '../shader/declarations.js';
import { type Line, type LineOf, parseLines, soundLines } from '../shader/lines.js';
import { at, choices, Mistake } from '../shader/mistake.js';
import type { Params } from '../api/params.js';

/** A `%RANGE%` line, with its file, and its override's default and key among a pipeline's constants. */
type Range = LineOf<'RANGE'> & { readonly file: string; readonly key: string; readonly initial?: string };

/** Any value of a pipeline's descriptor, as far as it is a stage. */
type Stage = { readonly module?: Reference; readonly constants?: Record<string, unknown> } | null;

const isPipeline = (object: CapturedObject): object is CapturedPlain =>
  object.kind === 'computePipeline' || object.kind === 'renderPipeline';

/** A mistake in a line that the user added is an error. The program's own comments may say anything. */
function linesOf({ path, code, captured = code }: ShaderText): { added: Line[]; own: Line[] } {
  if (!code.includes('%')) return { added: [], own: [] };
  const [known, texts] = [new Set(captured.split('\n')), code.split('\n')];
  const only = (isKnown: boolean): string => texts.map((text) => (known.has(text) === isKnown ? text : '')).join('\n');
  return { added: parseLines(only(false), path), own: soundLines(only(true), path) };
}

function rangesOf(file: string, { code }: ShaderText, { added, own }: ReturnType<typeof linesOf>): Range[] {
  const lines = [...added, ...own].filter((line): line is LineOf<'RANGE'> => line.kind === 'RANGE');
  return lines.flatMap((line) => {
    const constants = at(line.place, () => constantsOf(code));
    return line.names.flatMap((name) => {
      const constant = constants.get(name);
      if (constant?.isOverride) return { ...line, file, key: constant.id ?? name, initial: constant.initial };
      if (own.includes(line)) return [];
      if (constant) throw new Mistake(line.place, `${name} is a const. Declare it with override in its place.`);
      const overrides = [...constants].flatMap(([known, { isOverride }]) => (isOverride ? known : []));
      throw new Mistake(line.place, `There is no override ${name}. ${choices(name, overrides)}`);
    });
  });
}

/** The `%RANGE%` and `%OUTPUT%` lines of a capture's shaders. */
export class CaptureLines {
  readonly ranges: Range[] = [];
  readonly outputs: CaptureRecording['outputs'][number][] = [];

  constructor(private readonly source: CaptureFile) {
    for (const [file, shader] of Object.entries(source.shaders)) {
      const lines = linesOf(shader);
      this.ranges.push(...rangesOf(file, shader, lines));
      for (const { kind, names, place } of lines.added) {
        if (kind === 'OUTPUT') this.outputs.push(...names.map((name) => ({ name, place })));
        else if (kind !== 'RANGE')
          throw new Mistake(place, `A capture has its own data and dispatches, so it takes no %${kind}%. Take it out.`);
      }
    }
    for (const { label, steps, place } of this.ranges) {
      const first = this.ranges.find((range) => range.label === label) as Range;
      if (first.steps.join() !== steps.join())
        throw new Mistake(place, `${first.place} gives the label "${label}" other values. Choose another label.`);
    }
  }

  /** The files whose overrides these parameters set. */
  filesSetBy(params: Params): string[] {
    return this.ranges.filter(({ label }) => params[label] !== undefined).map(({ file }) => file);
  }

  /** The value that each stage with the range's shader gives its override. */
  ownValuesOf({ file, key, initial }: Range): unknown[] {
    const { objects } = this.source.capture;
    const values = objects.flatMap((object) => (isPipeline(object) ? Object.values(object.descriptor) : []));
    return (values as Stage[])
      .filter((stage) => this.#fileOf(stage) === file)
      .map((stage) => stage?.constants?.[key] ?? initial);
  }

  #fileOf(stage: Stage): string | undefined {
    const module = stage?.module && this.source.capture.objects[stage.module.$];
    return module?.kind === 'shaderModule' ? module.file : undefined;
  }

  /** The capture's objects, with the parameters among the constants of each stage that has their shader. */
  objectsUnder(params: Params): CapturedObject[] {
    const { objects } = this.source.capture;
    const ranges = this.ranges.filter(({ label }) => params[label] !== undefined);
    const tuned = (value: unknown): unknown => {
      const stage = value as Stage;
      const own = ranges.filter(({ file }) => file === this.#fileOf(stage));
      const constants = Object.fromEntries(own.map(({ key, label }) => [key, params[label]]));
      return own.length > 0 ? { ...stage, constants: { ...stage?.constants, ...constants } } : value;
    };
    return objects.map((object) => {
      if (!isPipeline(object)) return object;
      const entries = Object.entries(object.descriptor).map(([key, value]) => [key, tuned(value)]);
      return { ...object, descriptor: Object.fromEntries(entries) };
    });
  }
}
