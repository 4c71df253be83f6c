/**
 * Puts each alias's type in its place. To naga, the compiler of Firefox and Deno, an alias is a second type of the same
 * name: an array of one is no array of the other, and its HLSL defines helpers such as `ZeroValueuint` twice.
 */
export function withoutAliases(pieces: readonly string[]): string[] {
  let code = pieces.join('\n\0\n');
  for (const [, name] of code.matchAll(/\balias\s+(\w+)/g)) {
    const type = RegExp(`^\\s*alias\\s+${name}\\s*=\\s*([^;]+)`, 'm').exec(code)?.[1];
    // A user may give a variable the same name.
    if (!type || RegExp(`(let|var|const)\\s+${name}\\b|\\b${name}\\s*:`).test(code)) continue;
    // Members and comments stay, and so does the alias itself, until it is dropped as unused.
    code = code.replace(RegExp(`\\b${name}\\b(?<!(\\.|alias\\s+|//.*)${name})`, 'g'), type);
  }
  return code.split('\n\0\n');
}
