import swc from "@swc/jest";

// In jest's sandbox each use of a global is a call out of JavaScript, which makes arithmetic ten times as slow.
const GLOBALS =
  "Math, Number, String, Object, Array, Map, Set, Infinity, Float32Array, Float64Array, Int8Array, Uint8Array, Int32Array, Uint32Array";
const compiler = swc.createTransformer({ jsc: { target: "es2022" } });

/** Compiles TypeScript, and binds those globals in each module. No line moves. */
export default {
  ...compiler,
  getCacheKey: (source, ...rest) => compiler.getCacheKey(source + GLOBALS, ...rest),
  async processAsync(...args) {
    const { code, map } = await compiler.processAsync(...args);
    return { code: `const { ${GLOBALS}, undefined } = globalThis; ${code.replace(/^#!.*/, "")}`, map };
  },
};
