/** A model that cannot be found, downloaded or run. */
export class ModelError extends Error {
  override name = "ModelError";
}
