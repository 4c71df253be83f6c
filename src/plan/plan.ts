import { UsageError } from '../base/errors.js';
import { byId, selectionHash } from '../results/model.js';
import { type AxisOverride, checkOverride, parseAxisOverride } from './axis-override.js';
import { type Assignment, assigns, parseAssignment, type PluginOption } from './options.js';
import { API_VERSION, type Plugin, type PluginSettings } from '../api/plugin.js';
import { reasonOf } from '../base/reason.js';
import { MAX_SPECIALIZATIONS, Registration } from './registration.js';
import { checkAlgos, noMatch, type Selection, selector, type Shard } from './selection.js';
import { type Capacity, checkSettings, type GivenSettings, resolveSettings, type Settings } from './settings.js';
import { type Specialization, specialize } from './specialization.js';

export interface Planned extends Specialization {
  /** Its place in the whole sorted selection, before sharding. */
  readonly index: number;
}

export interface PlannedPlugin {
  readonly name: string;
  readonly version: string;
  readonly settings: PluginSettings;
  readonly options: readonly PluginOption[];
}

export interface PluginFailure {
  readonly name: string;
  readonly reason: string;
}

/** What a run will measure, known without a GPU. */
export interface Plan {
  readonly selection: Selection;
  /** This shard's part, sorted by id. */
  readonly specializations: readonly Planned[];
  /** The plugins that have rows in the whole selection. */
  readonly plugins: readonly PlannedPlugin[];
  readonly failures: readonly PluginFailure[];
  readonly shard: Shard;
  readonly selectionHash: string;
}

type Candidate = { readonly plugin: Plugin; readonly version: string };
type Registered = PlannedPlugin & { readonly registration: Registration };

/** Registers the plugins, and applies axes, filters, order and shard. A plugin that fails costs only itself. */
export async function makePlan(
  candidates: readonly Candidate[],
  selection: Selection,
  loadFailures: readonly PluginFailure[] = [],
): Promise<Plan> {
  const { sizes = [], shard = { index: 1, count: 1 } } = selection;
  const isSelected = selector(selection);
  const overrides = (selection.axes ?? []).map(parseAxisOverride);
  const assignments = (selection.set ?? []).map(parseAssignment);
  const failures = [...loadFailures];

  const room = Math.floor(MAX_SPECIALIZATIONS / Math.max(1, sizes.length));
  const registered = await registerAll(candidates, { overrides, assignments, room }, failures);
  const all = specializeAll(registered, sizes, failures);
  const selected = all.filter(isSelected).sort(byId);

  // What the user asked for may be in a plugin that failed, which is then the cause to report.
  if (failures.length === 0 || selected.length > 0) {
    const declaredAxes = registered.flatMap(({ registration }) => registration.declaredAxes);
    for (const override of overrides) checkOverride(override, declaredAxes, 'benchmark');
    for (const assignment of assignments) checkAssignment(assignment, registered);
    checkAlgos(selection, all);
    if (selected.length === 0) throw noMatch(selection, all);
    const selectedAxes = [...new Set(selected.map(({ axes }) => axes))].flat();
    for (const override of overrides) checkOverride({ ...override, items: [] }, selectedAxes, 'selected benchmark');
  }

  const used = new Set(selected.map(({ plugin }) => plugin));
  return {
    selection,
    specializations: selected
      .map((specialization, index) => ({ ...specialization, index }))
      .filter(({ index }) => index % shard.count === shard.index - 1),
    plugins: registered
      .filter(({ name }) => used.has(name))
      .map(({ name, version, settings, options }) => ({ name, version, settings, options })),
    failures,
    shard,
    selectionHash: selectionHash(selected.map(({ id }) => id)),
  };
}

/** What a specialization is measured with. */
export function settingsOf(plan: Plan, row: Specialization, given: GivenSettings, capacity: Capacity): Settings {
  const plugin = plan.plugins.find(({ name }) => name === row.plugin);
  return resolveSettings({ ...given, size: row.size ?? given.size }, plugin?.settings ?? {}, capacity);
}

async function registerAll(
  candidates: readonly Candidate[],
  { overrides, assignments, room }: { overrides: AxisOverride[]; assignments: Assignment[]; room: number },
  failures: PluginFailure[],
): Promise<Registered[]> {
  const registered: Registered[] = [];
  for (const { plugin, version } of candidates) {
    const { name, settings = {} } = plugin;
    const taken = registered.reduce((sum, { registration }) => sum + registration.count, 0);
    const registration = new Registration(name, overrides, assignments, room - taken);
    try {
      checkPlugin(plugin, registered);
      await plugin.register(registration.registry);
      registered.push({
        name,
        version: plugin.version ?? version,
        settings,
        options: registration.options,
        registration,
      });
    } catch (error) {
      failures.push({ name, reason: reasonOf(error) });
    }
    if (registration.usageError) throw registration.usageError;
  }
  return registered;
}

function checkPlugin({ name, version = '', apiVersion = 1, settings = {} }: Plugin, others: Registered[]): void {
  if (!Number.isInteger(apiVersion)) throw new Error('Its apiVersion must be a whole number.');
  if (apiVersion > API_VERSION) {
    throw new Error(`It needs version ${apiVersion} of the plugin API, and this is ${API_VERSION}. Update primbench.`);
  }
  if (typeof version !== 'string') throw new Error('Its version must be a string.');
  if (others.some((other) => other.name === name)) throw new Error('Another plugin has this name. Rename one of them.');
  checkSettings(settings, 'plugin');
}

function specializeAll(plugins: Registered[], sizes: readonly number[], failures: PluginFailure[]): Specialization[] {
  const all = new Map<string, Specialization>();
  for (const { name, registration } of plugins) {
    try {
      const own = specialize(name, registration.queued, sizes);
      const twin = own.map(({ id }) => all.get(id)).find(Boolean);
      if (twin) throw new Error(`The plugin ${twin.plugin} already has the id "${twin.id}". Use another algo or meta.`);
      for (const specialization of own) all.set(specialization.id, specialization);
    } catch (error) {
      failures.push({ name, reason: reasonOf(error) });
    }
    if (registration.usageError) throw registration.usageError;
  }
  return [...all.values()];
}

function checkAssignment(assignment: Assignment, plugins: readonly PlannedPlugin[]): void {
  const known = plugins.flatMap((plugin) => plugin.options.map(({ name }) => [plugin.name, name] as const));
  if (known.some(([plugin, option]) => assigns(assignment, plugin, option))) return;
  const hint = known.length > 0 ? `The options are ${known.map((parts) => parts.join('.')).join(', ')}.` : '';
  throw new UsageError(`--set ${assignment.target} names no option. ${hint || 'These plugins have no options.'}`);
}
