// The only module that loads jax-js, and only training imports it.
import { defaultDevice, init, jit, numpy as np } from "@jax-js/jax";
import type { Matrix, Products } from "./product.ts";

function compiled(product: (a: np.Array, b: np.Array) => np.Array): (a: Matrix, b: Matrix) => Float32Array {
  const kernel = jit(product);
  const array = ({ rows, columns, values }: Matrix): np.Array =>
    np.array(values as Float32Array<ArrayBuffer>, { shape: [rows, columns] });
  return (a, b) => kernel(array(a), array(b)).dataSync() as Float32Array;
}

await init("wasm");
defaultDevice("wasm");

/** With SIMD, about ten times as fast as plain JavaScript on a batch. Each new pair of shapes is compiled once. */
export const jaxProducts: Products = {
  abT: compiled((a, b) => np.matmul(a, b.transpose())),
  ab: compiled((a, b) => np.matmul(a, b)),
  aTb: compiled((a, b) => np.matmul(a.transpose(), b)),
};
