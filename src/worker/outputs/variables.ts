import type { TypeInfo, WgslReflect } from 'wgsl_reflect';
import type { Bound } from '../observe/launches.js';
import type { Stage } from '../observe/registry.js';
import { type Append, appendsOf, holdsFloatBits } from '../../wgsl/atomics.js';
import { reflect } from '../../wgsl/reflect.js';

/** What a shader says of one binding. */
export interface Variable {
  readonly name: string;
  readonly type: TypeInfo;
  readonly isWritable: boolean;
  /** Whether the stage's entry point uses it. */
  readonly isUsed: boolean;
  readonly append: Append | undefined;
  readonly hasFloatBits: boolean;
}

/** It gives nothing for a binding that the shader lacks, and `unknown` if the parser cannot read the shader. */
export type Lookup = (bound: Pick<Bound, 'group' | 'binding'>) => Variable | 'unknown' | undefined;

type Source = Omit<Stage, 'module'>;

const lookups = new WeakMap<Source, Lookup>();

function lookupIn(shader: WgslReflect, { code, kind, entryPoint }: Source): Lookup {
  const entry = shader.entry[kind].find(({ name }) => name === (entryPoint ?? name));
  const appends = appendsOf(code);
  // Entry points may each have a variable of their own for one binding.
  const declared = [...(entry?.resources ?? []), ...shader.storage, ...shader.uniforms, ...shader.textures];
  const variables = declared.map(({ name, type, access, group, binding }, at) => ({
    name,
    type,
    group,
    binding,
    isWritable: /write/.test(access),
    isUsed: at < (entry?.resources.length ?? Infinity),
    append: appends.get(name),
    hasFloatBits: /write/.test(access) && holdsFloatBits(code, name),
  }));
  return ({ group, binding }) => variables.find((each) => each.group === group && each.binding === binding);
}

export async function variablesOf(stage: Source): Promise<Lookup> {
  const lookup =
    lookups.get(stage) ??
    (await reflect(stage.code).then(
      (shader) => lookupIn(shader, stage),
      (): Lookup => () => 'unknown',
    ));
  lookups.set(stage, lookup);
  return lookup;
}
