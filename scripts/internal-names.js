/**
 * Properties that only the library's bundled code knows, which the build shortens, since a page's minifier cannot.
 * None may be a key that users, WebGPU, WGSL, a `config` or the files in `elements/` and `support/` also have, or one
 * that is looked for in a user's object. So list no plain word that could name a number.
 * `primitives/test/built.test.ts` checks the list.
 */
export const INTERNAL_NAMES = `
  algorithm anyLength arrayType atEnd atStart atomics bindGroup bindings binning bitwise byShuffles carriedWords
  compileAhead copySource copyTarget coverage crowded declare define directives dispatch dispatches dynamicOffset excess
  extensions extents fetch finished firstBit flaw functions generate grouping guessesWrong hasArrays hasBins
  hasSubgroups headerWords inWords invocation isCompiled isContinued isHopper isInterior isNvidia isProbe isSettled
  isSoftware itemSize iterators keepsGreatest kernels keyType leadsMost mayBeRefused mayUseFxc mostBindings
  mostImmediateBytes mostThreads mostWorkgroupBytes mostWorkgroups narrowestStore needs ofAtomics operand operands
  overwritten parameter parameters placement program recompute recycled release reservedWords resources scratch shape
  signature silentTiles singly skippedBytes slotFor slotsInPage standsIn storeMasked tables tallies traits tuned
  unpackings usual usualThreads usualWords verdict widest widestLoad writable writes yields
`
  .trim()
  .split(/\s+/);
