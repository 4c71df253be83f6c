import manifest from '../../package.json' with { type: 'json' };

export const PRIMBENCH_VERSION: string = manifest.version;
export const WEBGPU_VERSION: string = manifest.dependencies.webgpu;
