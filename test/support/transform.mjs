import swc from "@swc/jest";

// In jest's sandbox each use of a global is a call out of JavaScript, which makes arithmetic many times as slow.
const BOUND = `const { Math, Number, String, Object, Array, Map, Set, Infinity, undefined,
  Float32Array, Float64Array, Int8Array, Uint8Array, Int32Array, Uint32Array } = globalThis;`.replace("\n", "");
const compiler = swc.createTransformer({ jsc: { target: "esnext" } });

/** Compiles TypeScript, with those globals bound in each module. No line moves. */
export default {
  getCacheKey: (source, ...rest) => compiler.getCacheKey(BOUND + source, ...rest),
  process: (source, ...rest) => compiler.process(BOUND + source, ...rest),
};
