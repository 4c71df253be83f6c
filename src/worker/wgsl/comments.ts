export const withoutComments = (code: string): string => code.replace(/\/\/.*|\/\*[^]*?\*\//g, '');
