import { type Plugin, requirePluginKeys } from '../api/plugin.js';

/** A module's default export, which may be anything. */
export function asPlugin(exported: unknown): Plugin {
  const { name, register } = (exported ?? {}) as Partial<Plugin>;
  if (name !== undefined || register !== undefined) requirePluginKeys(exported as Plugin);
  if (typeof name === 'string' && name !== '' && typeof register === 'function') return exported as Plugin;
  throw new Error('Its default export is not a plugin. Write: export default definePlugin({ name, register }).');
}
