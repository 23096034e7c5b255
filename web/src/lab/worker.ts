import { expose } from "comlink";
import { path, snapshot } from "./excerpts";
import * as simulations from "./simulations";
import { evaluate, forecastFile, open } from "./tables";

const jobs = { ...simulations, open, evaluate, forecastFile, path, snapshot };
export type Jobs = typeof jobs;
expose(jobs);
