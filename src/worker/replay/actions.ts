import {
  type CapturedBundle,
  type CapturedObject,
  type Command,
  isReference,
  type Reference,
  type Step,
} from '../../protocol/capture.js';
import type { Recording } from '../../protocol/recording.js';
import { type GroupFacts, storageOf } from './bind-groups.js';

export type Upload = Exclude<Step, { kind: 'submit' }>;

interface Access {
  /** Buffers and textures, by their indices among the objects. */
  readonly reads: Set<number>;
  readonly writes: Set<number>;
}

interface InPass extends Access {
  /** The dispatches of one compute pass share it. */
  readonly begin: Command;
  /** The debug groups that were open as the pass began. */
  readonly debugGroups: readonly string[];
  /** One for each pipeline, with the debug groups that were open at its first use. */
  readonly launches: Map<number, readonly string[]>;
}

/** The smallest piece of a recording that can be replayed by itself. */
export type Action =
  | (Access & { readonly kind: 'upload'; readonly upload: Upload })
  | (Access & { readonly kind: 'transfer'; readonly command: Command })
  | (InPass & { readonly kind: 'render'; readonly commands: readonly Command[]; readonly cleared: readonly number[] })
  | (InPass & { readonly kind: 'dispatch'; readonly command: Command; readonly state: readonly Command[] });

interface Attachment extends Partial<Record<'loadOp' | 'depthLoadOp' | 'stencilLoadOp', string>> {
  readonly view: Reference;
  readonly resolveTarget?: Reference;
  readonly depthReadOnly?: boolean;
  readonly stencilReadOnly?: boolean;
}

/** The debug groups that are open after a command. */
function grouped(open: readonly string[], [method, label]: Command): readonly string[] {
  if (method === 'pushDebugGroup') return [...open, String(label)];
  return method === 'popDebugGroup' ? open.slice(0, -1) : open;
}

class Splitter {
  readonly actions: Action[] = [];

  constructor(
    private readonly objects: readonly CapturedObject[],
    private readonly groups: ReadonlyMap<number, GroupFacts>,
  ) {}

  add(step: Step): void {
    if (step.kind !== 'submit') {
      const target = step.kind === 'writeBuffer' ? step.buffer : step.destination.texture;
      return void this.actions.push({ kind: 'upload', upload: step, reads: new Set(), writes: new Set([target.$]) });
    }
    const { commands } = step;
    let debugGroups: readonly string[] = [];
    for (let at = 0; at < commands.length; at++) {
      const [command, first] = [commands[at] as Command, at + 1];
      const method = command[0] as string;
      debugGroups = grouped(debugGroups, command);
      if (method.endsWith('Pass')) while (commands[at]?.[0] !== 'end') at++;
      if (method === 'beginComputePass') this.#computePass(command, commands.slice(first, at), debugGroups);
      else if (method === 'beginRenderPass') this.#renderPass(command, commands.slice(first, at), debugGroups);
      else if (!method.includes('Debug')) this.#transfer(command);
    }
  }

  /** The last resource that it names is its target. */
  #transfer(command: Command): void {
    const ends = command.flatMap((argument) => {
      const { buffer, texture } = Object(argument) as Record<string, unknown>;
      return [argument, buffer, texture].filter(isReference).flatMap((each) => storageOf(this.objects, each));
    });
    this.actions.push({ kind: 'transfer', command, writes: new Set(ends.splice(-1)), reads: new Set(ends) });
  }

  #touch({ reads, writes }: Access, command: Command): void {
    for (const { $: index } of command.filter(isReference)) {
      const group = this.groups.get(index);
      for (const read of group?.reads ?? storageOf(this.objects, { $: index })) reads.add(read);
      for (const written of group?.writes ?? []) writes.add(written);
    }
  }

  #computePass(begin: Command, commands: readonly Command[], debugGroups: readonly string[]): void {
    const state = new Map<string, Command>();
    let open = debugGroups;
    for (const command of commands) {
      const [method, first, second] = command as [string, unknown, unknown];
      open = grouped(open, command);
      if (method.startsWith('set')) {
        const slot = method === 'setPipeline' ? method : [method, first, Array.isArray(second) && second.length].join();
        // Ranges of immediates may overlap, so the order of the latest calls is kept.
        state.delete(slot);
        state.set(slot, command);
      } else if (method.startsWith('dispatch')) {
        const pipeline = state.get('setPipeline')?.[1] as Reference | undefined;
        const launches = new Map(pipeline && [[pipeline.$, open]]);
        const access = { reads: new Set<number>(), writes: new Set<number>() };
        for (const each of [...state.values(), command]) this.#touch(access, each);
        this.actions.push({
          kind: 'dispatch',
          begin,
          debugGroups,
          launches,
          command,
          state: [...state.values()],
          ...access,
        });
      }
    }
  }

  #renderPass(begin: Command, commands: readonly Command[], debugGroups: readonly string[]): void {
    const pass: InPass = { begin, debugGroups, launches: new Map(), reads: new Set(), writes: new Set() };
    const { colorAttachments = [], depthStencilAttachment } = begin[1] as {
      colorAttachments?: (Attachment | null)[];
      depthStencilAttachment?: Attachment;
    };
    const cleared: number[] = [];
    for (const attachment of [...colorAttachments, depthStencilAttachment]) {
      if (!attachment) continue;
      const { view, resolveTarget, loadOp, depthLoadOp, stencilLoadOp, depthReadOnly, stencilReadOnly } = attachment;
      const loads = [loadOp, depthLoadOp, stencilLoadOp].filter(Boolean);
      const isKept = loads.includes('load') || depthReadOnly || stencilReadOnly;
      const own = storageOf(this.objects, view);
      const resolved = resolveTarget ? storageOf(this.objects, resolveTarget) : [];
      for (const index of isKept ? own : []) pass.reads.add(index);
      for (const index of [...(loads.length > 0 ? own : []), ...resolved]) pass.writes.add(index);
      cleared.push(...(isKept ? [] : own), ...resolved);
    }
    this.#draws(pass, commands, debugGroups);
    this.actions.push({ kind: 'render', commands, cleared, ...pass });
  }

  #draws(pass: InPass, commands: readonly Command[], debugGroups: readonly string[]): void {
    let [open, pipeline]: [readonly string[], number?] = [debugGroups];
    for (const command of commands) {
      const [method, first] = command as [string, unknown];
      open = grouped(open, command);
      this.#touch(pass, command);
      if (method === 'setPipeline') pipeline = (first as Reference).$;
      if (method.startsWith('draw') && pipeline !== undefined && !pass.launches.has(pipeline))
        pass.launches.set(pipeline, open);
      for (const { $: bundle } of method === 'executeBundles' ? (first as Reference[]) : [])
        this.#draws(pass, (this.objects[bundle] as CapturedBundle).commands, []);
    }
  }
}

/** The uploads, copies, dispatches and render passes of a recording, in order. */
export function actionsOf({ objects, steps }: Recording, groups: ReadonlyMap<number, GroupFacts>): Action[] {
  const splitter = new Splitter(objects, groups);
  for (const step of steps) splitter.add(step);
  return splitter.actions;
}

const pushes = (groups: readonly string[]): Command[] => groups.map((label) => ['pushDebugGroup', label]);
const pops = (groups: readonly string[]): Command[] => groups.map(() => ['popDebugGroup']);

/** The commands of any run of actions. Dispatches that shared a pass share one again. */
export function* commandsOf(actions: readonly Action[]): Generator<Command | Upload> {
  for (const [at, action] of actions.entries()) {
    if (action.kind === 'upload' || action.kind === 'transfer') {
      yield action.kind === 'upload' ? action.upload : action.command;
      continue;
    }
    const { begin, debugGroups, launches } = action;
    const [before, after] = [actions[at - 1], actions[at + 1]].map((other) =>
      other?.kind === 'dispatch' && other.begin === begin ? other : undefined,
    );
    if (!before) yield* [...pushes(debugGroups), begin];
    if (action.kind === 'render') yield* action.commands;
    else {
      const inner = [...launches.values()].flat().slice(debugGroups.length);
      yield* action.state.filter((setter) => !before?.state.includes(setter));
      yield* [...pushes(inner), action.command, ...pops(inner)];
    }
    if (!after) yield* [['end'] as Command, ...pops(debugGroups)];
  }
}
