/** Block comments nest in WGSL. */
export function withoutComments(code: string): string {
  let [bare, depth, from] = ['', 0, 0];
  const marks = /\/\/|\/\*|\*\//g;
  for (let mark; (mark = marks.exec(code));) {
    if (depth === 0) bare += `${code.slice(from, mark.index)} `;
    if (mark[0] !== '//') depth += mark[0] === '/*' ? 1 : -1;
    else if (depth > 0) marks.lastIndex--;
    else marks.lastIndex = code.indexOf('\n', mark.index) + 1 || code.length;
    from = marks.lastIndex;
  }
  return bare + code.slice(from);
}
