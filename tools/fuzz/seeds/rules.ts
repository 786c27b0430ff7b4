const pattern = /[/\]]+/g;
export const WEBGL_OP_RESOLVE_RULES: readonly Rule[] = [
  ['Add', '', '7+', (node) => add(node, `a${1}`)],
  // ['Relu', '', '6+', relu],
  ["Conv", "ai.onnx", "1-10", conv, parse],
  ...COMMON,
];
const others = new Map<string, Run>([['Gelu', [gelu]], ['Relu', [relu, parse]]]);
