/** WGSL with a space in place of each comment. Block comments nest, and there are no strings. */
export function withoutComments(wgsl: string): string {
  let [code, depth] = ['', 0];
  for (let at = 0; at < wgsl.length; at++) {
    const pair = wgsl.slice(at, at + 2);
    if (pair === '/*' || (pair === '*/' && depth > 0)) {
      depth += pair === '/*' ? 1 : -1;
      at++;
      code += ' ';
    } else if (depth === 0 && pair === '//') {
      while (at < wgsl.length && !'\n\v\f\r\u0085\u2028\u2029'.includes(wgsl.charAt(at))) at++;
      code += '\n';
    } else if (depth === 0) {
      code += wgsl.charAt(at);
    }
  }
  return code;
}

const DIRECTIVE = /\benable\s([\w\s,]+);/g;

/** Takes the `enable` directives out of a text, since they must open the module, and adds their names to `extensions`. */
export function withoutDirectives(wgsl: string, extensions: Set<string>): string {
  const code = withoutComments(wgsl);
  const names = [...code.matchAll(DIRECTIVE)].flatMap(([, list]) => list?.match(/\w+/g) ?? []);
  for (const name of names) extensions.add(name);
  return names.length > 0 ? code.replace(DIRECTIVE, '') : wgsl;
}
