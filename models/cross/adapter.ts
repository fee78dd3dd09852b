import type { Safetensors, Weight } from "../safetensors.ts";

/** Adds `up` [outs, rank] times `down` [rank, ins] to a matrix [outs, ins], in place. */
function addProduct({ shape: [outs, ins], values }: Weight, up: Weight, down: Weight): void {
  const [rank] = down.shape;
  for (let out = 0; out < outs; out++) {
    const row = values.subarray(out * ins, (out + 1) * ins);
    for (let k = 0; k < rank; k++) {
      const [factor, change] = [up.values[out * rank + k], down.values.subarray(k * ins, (k + 1) * ins)];
      for (let i = 0; i < ins; i++) row[i] += factor * change[i];
    }
  }
}

/** A model's weights after fine-tuning, which replaces small ones and adds a low-rank change to matrices. */
export function adapted(start: Safetensors, tuned: Safetensors): Pick<Safetensors, "read"> {
  return {
    read(names) {
      const [name] = names;
      const weight = (tuned.has(name) ? tuned : start).read(names);
      if (tuned.has(`${name}.up`)) addProduct(weight, tuned.read([`${name}.up`]), tuned.read([`${name}.down`]));
      return weight;
    },
  };
}
