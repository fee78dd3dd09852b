import { TestEnvironment } from "jest-environment-node";

/** Native modules make and check their typed arrays against the host's classes, which Jest would otherwise shadow. */
export default class HostArraysEnvironment extends TestEnvironment {
  constructor(...args) {
    super(...args);
    Object.assign(this.global, {
      ArrayBuffer,
      SharedArrayBuffer,
      Uint8Array,
      Int32Array,
      Uint32Array,
      Float32Array,
      BigInt64Array,
    });
  }
}
