import { expose } from "comlink";
import { answerFile, cancelTest, evaluate, inputs, modelInfo } from "./answers";
import { futuresFile, pathExcerpt } from "./path-excerpt";
import * as simulations from "./simulations";
import { snapshotExcerpt, snapshotStops } from "./snapshot-excerpt";
import { describe } from "./tables";

const jobs = {
  ...simulations,
  answerFile,
  cancelTest,
  describe,
  evaluate,
  futuresFile,
  inputs,
  modelInfo,
  pathExcerpt,
  snapshotExcerpt,
  snapshotStops,
};
export type Jobs = typeof jobs;
expose(jobs);
