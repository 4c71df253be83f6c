/** Whether WGSL text has a semicolon outside its comments. Block comments nest, and there are no strings. */
function hasStatements(wgsl: string): boolean {
  let depth = 0;
  for (let at = 0; at < wgsl.length; at++) {
    const pair = wgsl.slice(at, at + 2);
    if (pair === '/*' || (pair === '*/' && depth > 0)) {
      depth += pair === '/*' ? 1 : -1;
      at++;
    } else if (depth === 0 && pair === '//') {
      while (at < wgsl.length && !'\n\v\f\r\u0085\u2028\u2029'.includes(wgsl.charAt(at))) at++;
    } else if (depth === 0 && wgsl[at] === ';') {
      return true;
    }
  }
  return false;
}

/** A user's expression or statements, as the body of a function. The line break ends a comment at their end. */
export function functionBody(wgsl: string): string {
  return hasStatements(wgsl) ? `${wgsl}\n` : `return (${wgsl}\n);`;
}
