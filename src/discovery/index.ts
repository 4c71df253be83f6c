export { divertStdout } from './divert-stdout.js';
export { type LoadedPlugin, type LoadFailure, loadPlugins } from './load.js';
export { findSources, type PluginSource } from './sources.js';
