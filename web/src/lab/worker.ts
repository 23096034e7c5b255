import { expose } from "comlink";
import * as simulations from "./simulations";
import * as tables from "./tables";

const lab = { ...simulations, ...tables };
export type Lab = typeof lab;
expose(lab);
