import { CENTRING_TEXTS } from "../../models/centring-texts.ts";
import { duel, duelFiles } from "../support/duel.ts";
import { imported } from "../support/fixtures.ts";
import { tinyModel } from "./tiny-model.ts";

export const corpus = duel({ groups: { train: 24, dev: 10, test: 6 } });
export const files = duelFiles(corpus);
export const model = tinyModel(`${JSON.stringify(corpus)} 未知实体 ${CENTRING_TEXTS.join(" ")}`);

export const newKb = async () => (await imported([files.kb])).directory;
