import { accessSync, constants, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ModelError } from "../../models/error.ts";
import { readModelJson } from "../../models/model-files.ts";
import { messageOf } from "../errors.ts";
import { TypingModel } from "./model.ts";

const FILE = "typing.json";

export const modelPath = (folder: string): string => join(folder, FILE);

export function readModel(folder: string): TypingModel {
  if (!existsSync(modelPath(folder)))
    throw new ModelError(`${folder} holds no typing model (${FILE}); make one with "sixhop types train"`);
  return TypingModel.fromJSON(readModelJson(folder, FILE), modelPath(folder));
}

/** Called before training, so that a bad folder does not cost its hours. */
export function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new ModelError(`cannot write a model into ${folder}: ${messageOf(error)}`);
  }
}

/** Replaces the folder's model in one step. */
export function writeModel(folder: string, model: TypingModel): void {
  const temporary = `${modelPath(folder)}.${process.pid}.part`;
  writeFileSync(temporary, JSON.stringify(model));
  renameSync(temporary, modelPath(folder));
}
