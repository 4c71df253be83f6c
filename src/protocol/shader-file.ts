/** A shader with the files that it names. It is all that a worker needs, and survives JSON. */
export interface ShaderFile {
  /** The `algo` of its rows. */
  readonly stem: string;
  /** As messages show it. */
  readonly path: string;
  readonly code: string;
  /** By their names in the shader. */
  readonly files: Readonly<Record<string, { readonly base64: string } | { readonly problem: string }>>;
}

/** The default export of the module that stands for a shader. */
export interface ShaderModule {
  readonly primbenchShader: ShaderFile;
}

export const isShaderPath = (path: string): boolean => /\.wgsl$/i.test(path);

export const shaderIn = (exported: unknown): ShaderFile | undefined =>
  (exported as Partial<ShaderModule> | undefined)?.primbenchShader;
