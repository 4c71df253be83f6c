export { type PluginSource } from '../../protocol/plugin-source.js';
export { divertStdout } from './divert-stdout.js';
export { type LoadedPlugin, loadPlugins } from './load.js';
export { findSources } from './sources.js';
