import { API_VERSION, type Plugin, type PluginSettings } from '../api/plugin.js';
import { UsageError } from '../base/errors.js';
import { reasonOf } from '../base/reason.js';
import { TooDeep } from '../results/depth.js';
import { byId, selectionHash } from '../results/model.js';
import { inNumericOrder } from '../results/names.js';
import { checkOverride, parseAxisOverride } from './axis-override.js';
import { type Assignment, assigns, parseAssignment, type PluginOption } from './options.js';
import { MAX_SPECIALIZATIONS, Registration } from './registration.js';
import { checkAlgos, noMatch, type Selection, selector, type Shard, type TimeLimit } from './selection.js';
import { type Capacity, checkSettings, type GivenSettings, resolveSettings, type Settings } from './settings.js';
import { type Specialization, specialize } from './specialization.js';

export interface Planned extends Specialization {
  /** Its place in the whole selection by id, which decides its shard. Stored shards rely on that order. */
  readonly index: number;
}

export interface PlannedPlugin {
  readonly name: string;
  readonly version: string;
  readonly settings: PluginSettings;
  readonly options: readonly PluginOption[];
  readonly keepResources?: boolean;
  readonly reuseBuffers?: boolean;
}

export interface PluginFailure {
  readonly name: string;
  readonly reason: string;
}

/** What a run will measure, known without a GPU. */
export interface Plan {
  readonly selection: Selection;
  /** This shard's part, in the order in which it is listed and measured. */
  readonly specializations: readonly Planned[];
  /** The plugins that have rows in the whole selection. */
  readonly plugins: readonly PlannedPlugin[];
  readonly failures: readonly PluginFailure[];
  readonly shard: Shard;
  readonly selectionHash: string;
}

export interface Candidate {
  readonly plugin: Plugin;
  readonly version: string;
  /** Runs the plugin's code, and also rejects for what only the runtime can see: a stray error, or a hang. */
  readonly guard?: Guard;
  /** Asked once it has rows in the selection. It rejects if the plugin cannot run where those are to be measured. */
  readonly admit?: () => Promise<void>;
}

type Guard = <T>(work: () => T | Promise<T>) => Promise<T>;
type Options = Pick<PlannedPlugin, 'name' | 'options'>;
type Registered = PlannedPlugin &
  Pick<Candidate, 'admit'> & { readonly registration: Registration; readonly guard: Guard };

const unguarded: Guard = async (work) => work();

/** Registers the plugins, and applies axes, filters, order and shard. A plugin that fails costs only itself. */
export async function makePlan(
  candidates: readonly Candidate[],
  selection: Selection,
  loadFailures: readonly PluginFailure[] = [],
  timeLimit?: TimeLimit,
): Promise<Plan> {
  const { sizes = [], shard = { index: 1, count: 1 } } = selection;
  const select = selector(selection, timeLimit);
  const overrides = (selection.axes ?? []).map(parseAxisOverride);
  const assignments = (selection.set ?? []).map(parseAssignment);
  const failures = [...loadFailures];

  const { registered, options } = await registerAll(candidates, selection, failures);
  const { all, sound } = await specializeAll(registered, sizes, failures);
  const selected = select(all).sort(byId);

  // What the user asked for may be in a plugin that failed, which is then the cause to report.
  if (!selection.isLenient && (failures.length === 0 || selected.length > 0)) {
    try {
      const declaredAxes = sound.flatMap(({ registration }) => registration.declaredAxes);
      for (const override of overrides) checkOverride(override, declaredAxes, 'benchmark');
      for (const assignment of assignments) checkAssignment(assignment, options);
      checkAlgos(selection, all);
      if (selected.length === 0) throw noMatch(selection, all);
      const selectedAxes = [...new Set(selected.map(({ axes }) => axes))].flat();
      for (const override of overrides) checkOverride({ ...override, items: [] }, selectedAxes, 'selected benchmark');
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const causes = failures.map(({ name, reason }) => `\nThe plugin ${name} gave no rows: ${reason}`);
      throw new UsageError(error.message + causes.join(''));
    }
  }

  // A worker plans again without the plugins that failed, and so would not know their options.
  const set = selection.set?.filter((text) => sound.some((plugin) => takes(plugin, parseAssignment(text))));
  const used = new Set(selected.map(({ plugin }) => plugin));
  for (const { name, admit } of registered.filter((plugin) => used.has(plugin.name))) {
    await admit?.().catch((error: unknown) => (used.delete(name), failures.push({ name, reason: reasonOf(error) })));
  }
  const admitted = selected.filter(({ plugin }) => used.has(plugin));
  return {
    selection: { ...selection, set },
    specializations: inNumericOrder(
      admitted
        .map((specialization, index) => ({ ...specialization, index }))
        .filter(({ index }) => index % shard.count === shard.index - 1),
    ),
    plugins: registered
      .filter(({ name }) => used.has(name))
      .map(({ name, version, settings, options, keepResources, reuseBuffers }) => ({
        name,
        version,
        settings,
        options,
        keepResources,
        reuseBuffers,
      })),
    failures,
    shard,
    // On demand, as a listing has no use for it.
    get selectionHash() {
      return selectionHash(admitted.map(({ id }) => id));
    },
  };
}

/** All rows of some plugins under a selection's axes, options and sizes, for a worker that is told which to measure. */
export async function registerRows(
  candidates: readonly Candidate[],
  selection: Selection,
  failures: PluginFailure[],
): Promise<Specialization[]> {
  const { registered } = await registerAll(candidates, selection, failures);
  return (await specializeAll(registered, selection.sizes ?? [], failures)).all;
}

/** What a specialization is measured with. */
export function settingsOf(plan: Plan, row: Specialization, given: GivenSettings, capacity: Capacity): Settings {
  const plugin = plan.plugins.find(({ name }) => name === row.plugin);
  const settings = resolveSettings({ ...given, size: row.size ?? given.size }, plugin?.settings ?? {}, capacity);
  if (plugin?.keepResources) return { ...settings, keepResources: true };
  return plugin?.reuseBuffers ? { ...settings, reuseBuffers: true } : settings;
}

async function registerAll(
  candidates: readonly Candidate[],
  { axes = [], set = [], sizes = [] }: Selection,
  failures: PluginFailure[],
): Promise<{ registered: Registered[]; options: Options[] }> {
  const [overrides, assignments] = [axes.map(parseAxisOverride), set.map(parseAssignment)];
  const room = Math.floor(MAX_SPECIALIZATIONS / Math.max(1, sizes.length));
  const registered: Registered[] = [];
  const options: Options[] = [];
  for (const { plugin, version, guard = unguarded, admit } of candidates) {
    const { name, settings = {} } = plugin;
    const taken = registered.reduce((sum, { registration }) => sum + registration.count, 0);
    const registration = new Registration(name, overrides, assignments, room - taken);
    options.push({ name, options: registration.options });
    try {
      await guard(() => {
        checkPlugin(plugin, registered);
        return plugin.register(registration.registry);
      });
      registered.push({
        name,
        version: plugin.version ?? version,
        settings,
        options: registration.options,
        keepResources: plugin.keepResources,
        reuseBuffers: plugin.reuseBuffers,
        registration,
        guard,
        admit,
      });
    } catch (error) {
      failures.push({ name, reason: reasonOf(error) });
    }
    if (registration.usageError) throw registration.usageError;
  }
  return { registered, options };
}

function checkPlugin(plugin: Plugin, others: Registered[]): void {
  const { name, version = '', apiVersion = 1, settings = {}, keepResources = false, reuseBuffers = false } = plugin;
  if (!Number.isInteger(apiVersion)) throw new Error('Its apiVersion must be a whole number.');
  if (apiVersion > API_VERSION) {
    throw new Error(`It needs version ${apiVersion} of the plugin API, and this is ${API_VERSION}. Update primbench.`);
  }
  if (typeof version !== 'string') throw new Error('Its version must be a string.');
  if (typeof keepResources !== 'boolean') throw new Error('Its keepResources must be true or false.');
  if (typeof reuseBuffers !== 'boolean') throw new Error('Its reuseBuffers must be true or false.');
  if (reuseBuffers && keepResources)
    throw new Error('Kept buffers cannot be reused. Drop reuseBuffers or keepResources.');
  if (others.some((other) => other.name === name)) throw new Error('Another plugin has this name. Rename one of them.');
  checkSettings(settings, 'plugin');
}

async function specializeAll(
  plugins: Registered[],
  sizes: readonly number[],
  failures: PluginFailure[],
): Promise<{ all: Specialization[]; sound: Registered[] }> {
  const all = new Map<string, Specialization>();
  const sound: Registered[] = [];
  for (const plugin of plugins) {
    const { name, registration, guard } = plugin;
    try {
      const own = await guard(() => {
        const rows = specialize(name, registration.queued, sizes);
        const twin = rows.map(({ id }) => all.get(id)).find(Boolean);
        if (!twin) return rows;
        throw new Error(`The plugin ${twin.plugin} already has the id "${twin.id}". Use another algo or meta.`);
      });
      for (const specialization of own) all.set(specialization.id, specialization);
      sound.push(plugin);
    } catch (error) {
      if (error instanceof TooDeep) throw new UsageError(`In the plugin ${name}: ${error.message}`);
      failures.push({ name, reason: reasonOf(error) });
    }
    if (registration.usageError) throw registration.usageError;
  }
  return { all: [...all.values()], sound };
}

function takes({ name, options }: Options, assignment: Assignment): boolean {
  return options.some((option) => assigns(assignment, name, option.name));
}

function checkAssignment(assignment: Assignment, plugins: readonly Options[]): void {
  if (plugins.some((plugin) => takes(plugin, assignment))) return;
  const known = plugins.flatMap((plugin) => plugin.options.map(({ name }) => [plugin.name, name] as const));
  const hint = known.length > 0 ? `The options are ${known.map((parts) => parts.join('.')).join(', ')}.` : '';
  throw new UsageError(`--set ${assignment.target} names no option. ${hint || 'These plugins have no options.'}`);
}
