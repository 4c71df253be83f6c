// The package's main file is CommonJS in a package of ES modules, so Node finds no exports in it.
declare module 'wgsl_reflect/wgsl_reflect.module.js' {
  export * from 'wgsl_reflect';
}
