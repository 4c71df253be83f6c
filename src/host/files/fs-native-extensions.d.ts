declare module 'fs-native-extensions' {
  const extensions: { tryLock(descriptor: number): boolean };
  export default extensions;
}
